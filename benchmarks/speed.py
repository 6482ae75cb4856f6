"""The engine, the referee and the kit beside their peers: python benchmarks/speed.py

Needs the peers, which are no dependencies of ours: pip install rlcard open_spiel kaggle-environments
A machine's speed drifts, so all run in turn in many short passes, and a ratio is the median over the passes.
Exits with 1 on a miss.
"""

import contextlib
import io
import itertools
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from functools import partial

from bots_sandbox import Allowance, Limits, Program, start
from tablic import BASIC, CLASSIC, Game, Rules, best_move
from tablic.house import house_program
from tablic.referee import Bot, Leg, Match, Terms
from tablic.referee.library import kit_library
from tablic.referee.requests import Requests

PASSES, SECONDS = 21, 0.3
MINIMAL = b"""import json, sys
for line in sys.stdin:
    print(json.dumps(json.loads(line)["options"][0]), flush=True)
"""
deals = itertools.count()


def greedy_game(rules: Rules) -> int:
    game, decisions = Game(rules, "speed", deal=next(deals)), 0
    while not game.over:
        state = game.round
        game.play(best_move(rules, state.hands[state.mover], state.table))
        decisions += 1
    return decisions


def refereed_game(target: int) -> int:
    """Starting and ending the two processes is included."""
    bot = Bot("minimal", Program({"bot.py": MINIMAL}, "python", "bot.py"))
    report = Match([bot, bot], Terms(target=target), "speed", 1, False).play_leg(Leg(next(deals), (0, 1)))
    assert report.fault is None
    return sum(usage["decisions"] for usage in report.game["usage"])


def peers() -> dict[str, Callable[[], int]]:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        import kaggle_environments
        import pyspiel
        from rlcard.games.uno.game import UnoGame

    def uno() -> int:
        """RLCard's game alone: its environment, which also encodes observations, is slower."""
        game, decisions = UnoGame(), 0
        state, _ = game.init_game()
        while not game.is_over():
            state, _ = game.step(random.choice(state["legal_actions"]))
            decisions += 1
        return decisions

    def open_spiel(game: pyspiel.Game) -> int:
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            decisions += not state.is_chance_node()
            state.apply_action(random.choice(state.legal_actions()))
        return decisions

    def rps() -> int:
        return 2 * (len(kaggle_environments.make("rps").run([lambda *_: 0, lambda *_: 1])) - 1)

    return {
        "RLCard UNO": uno,
        "OpenSpiel gin rummy": partial(open_spiel, pyspiel.load_game("gin_rummy")),
        "OpenSpiel hearts": partial(open_spiel, pyspiel.load_game("hearts")),
        "kaggle-environments rps": rps,
    }


def rate(play_one: Callable[[], int]) -> float:
    began, decisions = time.perf_counter(), 0
    while time.perf_counter() < began + SECONDS:
        decisions += play_one()
    return decisions / (time.perf_counter() - began)


def start_up_ms() -> tuple[float, float]:
    """A bare interpreter to its exit, and a kit bot from the referee's first step to its `ready`."""
    request = json.dumps(Requests(Game(BASIC, "speed"), 0).start(Terms()) | {"id": 1}).encode() + b"\n"
    bare, kit, program = [], [], house_program("greedy")
    with tempfile.TemporaryDirectory() as empty:
        venv.create(empty, symlinks=True)  # installed packages can make even `pass` slow
        for _ in range(60):
            began = time.perf_counter()
            subprocess.run([f"{empty}/bin/python", "-c", "pass"], check=True)
            bare.append(time.perf_counter() - began)
            began = time.perf_counter()
            with start(program, Limits(), sandboxed=False, library=kit_library()) as process:
                process.ask(request, json.loads, Allowance(10, 10))
                kit.append(time.perf_counter() - began)
    return 1000 * statistics.median(bare), 1000 * statistics.median(kit)


def main() -> int:
    bare, kit = start_up_ms()  # first, while this process is as small as a referee's
    contestants = peers() | {
        "greedy, basic": partial(greedy_game, BASIC),
        "greedy, classic": partial(greedy_game, CLASSIC),
        "referee, to 1001": partial(refereed_game, 1001),
        "referee, to 21": partial(refereed_game, 21),
    }
    passes = [{name: rate(play) for name, play in contestants.items()} for _ in range(PASSES)]
    rates = {name: statistics.median(each[name] for each in passes) for name in contestants}
    for name, value in rates.items():
        print(f"{name:24} {value:9,.0f} decisions a second")
    targets = [
        *((ours, "RLCard UNO", 2) for ours in ("greedy, basic", "greedy, classic")),
        *((ours, "OpenSpiel gin rummy", 3) for ours in ("greedy, basic", "greedy, classic")),
        ("referee, to 1001", "kaggle-environments rps", 3),
    ]
    missed = kit / bare > 2.5
    for ours, peer, least in targets:
        ratio = statistics.median(each[ours] / each[peer] for each in passes)
        missed |= ratio < least
        print(f"{ours} / {peer}: {ratio:.2f}x (target {least}x or more)")
    print(f"Start-up: Python {bare:.1f} ms, a kit bot {kit:.1f} ms: {kit / bare:.2f}x (target 2.5x or less)")
    return missed


if __name__ == "__main__":
    sys.exit(main())
