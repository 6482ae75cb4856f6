"""Trains the network of bot.py against `greedy` by policy gradient, and writes a folder that can be uploaded.

python examples/numpy_policy/train.py learner
tablic test learner greedy
tablic submit learner
"""

import argparse
import shutil
import time
from pathlib import Path

import bot
import gymnasium
import numpy as np

from tablic.rl import ALLOW, actions_of

HIDDEN = 16
GAMES_A_STEP = 16
DISCOUNT = 0.75
LEARNING_RATE = 0.05


def play_game(env, weights, dice):
    """For each move: the candidates' features, their chances, the one drawn, and the lead that followed."""
    moves_made, rewards, ended = [], [], False
    env.reset()
    while not ended:
        view = env.unwrapped.view()
        if view.pending:
            actions = [ALLOW]
        else:
            moves = bot.candidates(view)
            rows = bot.features(view, moves)
            scores = bot.forward(weights, rows)[0]
            chances = np.exp(scores - scores.max())
            chances /= chances.sum()
            drawn = dice.choice(len(moves), p=chances)
            moves_made.append((rows, chances, drawn))
            rewards.append(0)
            actions = actions_of(moves[drawn])
        for action in actions:
            _, reward, ended, _, info = env.step(action)
            if rewards:
                rewards[-1] += reward
    for index in reversed(range(len(rewards) - 1)):
        rewards[index] += DISCOUNT * rewards[index + 1]
    return [(*made, reward) for made, reward in zip(moves_made, rewards, strict=True)], info


def gradient(weights, moves_made):
    """REINFORCE. The baseline is a linear fit on the features that the policy expected to choose."""
    all_rows, all_chances, all_drawn, returns = zip(*moves_made, strict=True)
    expected = np.array([[*(chances @ rows), 1] for rows, chances in zip(all_rows, all_chances, strict=True)])
    advantages = returns - expected @ np.linalg.lstsq(expected, returns)[0]
    pull = np.concatenate(
        [
            advantage * ((np.arange(len(chances)) == drawn) - chances)
            for advantage, chances, drawn in zip(advantages, all_chances, all_drawn, strict=True)
        ]
    )
    rows = np.concatenate(all_rows)
    hidden = bot.forward(weights, rows)[1]
    inner = np.outer(pull, weights["second"]) * (1 - hidden**2)
    return {"first": rows.T @ inner, "bias": inner.sum(0), "second": pull @ hidden, "direct": pull @ rows}


def train(steps, rules, opponent, seed):
    dice = np.random.default_rng(seed)
    weights = {
        "first": dice.normal(0, bot.FEATURES**-0.5, (bot.FEATURES, HIDDEN)),
        "bias": np.zeros(HIDDEN),
        "second": np.zeros(HIDDEN),
        "direct": np.zeros(bot.FEATURES),
    }
    means, squares, wins = dict.fromkeys(weights, 0), dict.fromkeys(weights, 0), []
    with gymnasium.make(
        "tablic.rl.gymnasium:Tablic-v0", opponent=opponent, rules=rules, target=1, reward="points"
    ) as env:
        env.reset(seed=seed)
        for step in range(1, steps + 1):
            moves_made = []
            for _ in range(GAMES_A_STEP):
                made, info = play_game(env, weights, dice)
                moves_made += made
                wins.append(info["places"][env.unwrapped.seat] == 1)
            rate = LEARNING_RATE * (1.1 - step / steps)
            for name, slope in gradient(weights, moves_made).items():  # Adam
                means[name] = 0.9 * means[name] + 0.1 * slope
                squares[name] = 0.99 * squares[name] + 0.01 * slope**2
                spread = np.sqrt(squares[name] / (1 - 0.99**step)) + 1e-8
                weights[name] += rate * means[name] / (1 - 0.9**step) / spread
            if step % 25 == 0 or step == steps:
                games, seconds = step * GAMES_A_STEP, time.process_time()
                print(
                    f"{games:,} one-round games, {seconds:.0f} s: won {np.mean(wins):.0%} of the latest",
                    flush=True,
                )
                wins.clear()
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="where to write the bot")
    parser.add_argument("--steps", type=int, default=300, help=f"of {GAMES_A_STEP} games each")
    parser.add_argument("--rules", default="basic")
    parser.add_argument("--opponent", default="greedy")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if (options.folder / "bot.py").exists() and not (options.folder / "weights.npz").exists():
        parser.error(f"{options.folder} holds another bot.py. Name a new folder.")
    options.folder.mkdir(parents=True, exist_ok=True)
    np.savez(
        options.folder / "weights.npz", **train(options.steps, options.rules, options.opponent, options.seed)
    )
    shutil.copy(bot.__file__, options.folder)
    print(f"Wrote {options.folder}. Try it: tablic test {options.folder} {options.opponent}")
