"""The slowest tables that a search can find: python benchmarks/crowded.py

Climbs from random tables towards slower ones, for each task and rule set, with every cache emptied first.
Exits with 1 if a task of the referee's takes 5 ms under a rule set that ships.
"""

import sys
import time
from collections.abc import Callable, Sequence
from random import Random

from tablic import BASIC, CLASSIC, DECK, Card, Move, Rules, as_text, best_take, can_take, in_order, is_short
from tablic.capture import Capture
from tablic.capture.groups import Groups
from tablic.capture.taker import Taker
from tablic.options import options, replay_options

TARGET_MS = 5
CLIMBS, STEPS = 10, 400
Task = Callable[[Rules, Card, Sequence[Card]], object]


def hand_for(card: Card, table: Sequence[Card]) -> list[Card]:
    return [card, *[other for other in reversed(DECK) if other != card and other not in table][:5]]


TASKS: dict[str, Task] = {
    "judge a take": can_take,
    "is it short": lambda rules, card, table: is_short(rules, Move(card), table),
    "options": lambda rules, card, table: options(rules, hand_for(card, table), table),
    "options after a challenge": replay_options,
    "best take (a bot's work)": best_take,
}
HARDEST = CLASSIC.changed(
    name="K counts 20",
    values=CLASSIC.to_json()["values"] | {"J": [11], "Q": [12], "K": [20]},
    challenges=True,
)
PLAYED = {BASIC: "8S 9S TS", CLASSIC: "AS JS QS KS", HARDEST: "KS"}


def milliseconds(task: Task, rules: Rules, card: Card, table: Sequence[Card], runs: int) -> float:
    times = []
    for _ in range(runs):
        for cached in (Capture.outlook, Taker.verdict, Taker.candidates, Taker.few_takes, Groups.with_sums):
            cached.cache_clear()
        began = time.process_time()
        task(rules, card, table)
        times.append(time.process_time() - began)
    return 1000 * min(times)


def climb(task: Task, rules: Rules, random: Random) -> tuple[float, Card, Sequence[Card]]:
    card = random.choice([each for each in DECK if each in PLAYED[rules].split()])
    others = [each for each in DECK if each != card]
    table, slowest = in_order(random.sample(others, random.randint(12, 51))), 0.0
    for _ in range(STEPS):
        nearby = in_order(set(table) ^ set(random.sample(others, random.randint(1, 3))))
        if (
            milliseconds(task, rules, card, nearby, 1) > slowest
            and (taken := milliseconds(task, rules, card, nearby, 3)) > slowest
        ):
            table, slowest = nearby, taken
    return milliseconds(task, rules, card, table, 7), card, table


def main() -> int:
    missed = False
    for rules in PLAYED:
        for name, task in TASKS.items():
            if task is replay_options and not rules.challenges:
                continue
            taken, card, table = max(climb(task, rules, Random(seed)) for seed in range(CLIMBS))
            missed |= taken >= TARGET_MS and rules is not HARDEST and task is not best_take
            print(f"{rules.name:12} {name:26} {taken:6.2f} ms  {card} on {as_text(table)}", flush=True)
    return missed


if __name__ == "__main__":
    sys.exit(main())
