"""Our PettingZoo environment beside PettingZoo's own Texas hold'em: python benchmarks/environments.py

Needs the extra [rl], and for the peer: pip install rlcard pygame-ce
Both are played at random through `last` and `step`, in turn in many short passes. Exits with 1 on a miss.
"""

import random
import statistics
import sys
import time

from pettingzoo.classic.rlcard_envs import texas_holdem

from tablic.rl import pettingzoo

PASSES = 15
STEPS = 2000
PEER = "texas_holdem"


def steps_a_second(env, dice):
    """Resets are timed too. The steps that only retire a finished agent are not counted."""
    steps, began = 0, time.process_time()
    while steps < STEPS:
        env.reset()
        for _ in env.agent_iter():
            seen, _, ended, cut_short, _ = env.last()
            env.step(None if ended or cut_short else dice.choice(seen["action_mask"].nonzero()[0]))
            steps += not (ended or cut_short)
    return steps / (time.process_time() - began)


def main():
    environments = {
        PEER: texas_holdem.env(),
        "tablic, basic": pettingzoo.env(),
        "tablic, classic": pettingzoo.env(rules="classic"),
        "tablic, pairs": pettingzoo.env(players=4, teams=True),
    }
    dice, speeds = random.Random(0), {name: [] for name in environments}
    for env in environments.values():
        env.reset(seed=0)
    for _ in range(PASSES):
        for name, env in environments.items():
            speeds[name].append(steps_a_second(env, dice))
    ratios = {
        name: statistics.median(own / peer for own, peer in zip(found, speeds[PEER], strict=True))
        for name, found in speeds.items()
    }
    for name, found in speeds.items():
        print(
            f"{name:16} {statistics.median(found):8,.0f} steps a second  {ratios[name]:5.2f} times the peer"
        )
    return min(ratios.values()) < 1


if __name__ == "__main__":
    sys.exit(main())
