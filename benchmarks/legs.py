"""What a game costs, beside the first release and the floor: python benchmarks/legs.py

Each side is a process of its own, and they take turns at short tasks, since a machine's speed drifts.
The release is unpacked from git. Times are CPU seconds of the referee, the bots and their template together,
which is what a core that is kept busy has to spend. Exits with 1 if a target is missed.
"""

import io
import json
import os
import resource
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import psutil

RELEASE = "9679027"
ROOT = Path(__file__).resolve().parent.parent
MINIMAL = """import json, sys
for line in sys.stdin:
    print(json.dumps(json.loads(line)["options"][0]), flush=True)
"""


def cpu_so_far() -> float:
    """Adds up this process and all below it. A living child's own children count in whole clock ticks."""
    reaped = resource.getrusage(resource.RUSAGE_CHILDREN)
    living = sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children())
    return time.process_time() + reaped.ru_utime + reaped.ru_stime + float(living)


def pieces_of_work() -> dict[str, Callable[[int], int]]:
    """Each does one piece with the code that is on the path, and says how many things it did."""
    from bots_sandbox import Program, build
    from tablic.game import Game
    from tablic.referee import Bot, Leg, Match, Terms
    from tablic.referee.player import Player
    from tablic.starters import STARTERS

    def python(source: str) -> Program:
        return Program({"bot.py": source.encode()}, "python", "bot.py")

    def games(count: int, target: int, walls: str) -> Callable[[int], int]:
        def play(turn: int) -> int:
            os.environ["BOTS_SANDBOX_WALLS"] = walls
            match = Match([Bot("minimal", python(MINIMAL))] * 2, Terms(target=target), "legs", 1, bool(walls))
            played = [match.play_leg(Leg(turn * count + number, (0, 1))).game for number in range(count)]
            assert not any(game["fault"] for game in played)
            return sum(usage["decisions"] for game in played for usage in game["usage"])

        return play

    def starts(count: int, program: Program) -> Callable[[int], int]:
        def start(turn: int) -> int:
            os.environ["BOTS_SANDBOX_WALLS"] = "auto"
            terms = Terms()
            for _ in range(count):
                with Player(program, Game(terms.rules, "legs"), 0, terms, sandboxed=True) as player:
                    player.start()
            return count

        return start

    def show_help(turn: int) -> int:
        subprocess.run([sys.executable, "-m", "tablic", "--help"], check=True, stdout=subprocess.DEVNULL)
        return 1

    sources = STARTERS["java"].parent.glob("*.java")
    java = build(Program({path.name: path.read_bytes() for path in sources}, "java", "Bot.java"))
    return {
        "to 21": games(5, 21, "auto"),
        "to 1001": games(1, 1001, "auto"),
        "to 21, Landlock": games(5, 21, "landlock"),
        "to 21, no sandbox": games(5, 21, ""),
        "start": starts(10, python(MINIMAL)),
        "start, NumPy": starts(3, python(f"import numpy\n{MINIMAL}")),
        "start, Java": starts(2, java),
        "help": show_help,
        "floor": lambda turn: answer_down_a_pipe(5000),
    }


def answer_down_a_pipe(count: int) -> int:
    """Has the same bot answer one request of the usual size again and again, with no referee."""
    from tablic.game import Game
    from tablic.referee.requests import Requests
    from tablic.rules import BASIC

    request = json.dumps(Requests(Game(BASIC, "legs"), 0).play(0), separators=(",", ":")).encode() + b"\n"
    command = [sys.executable, "-S", "-E", "-c", MINIMAL]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as bot:
        assert bot.stdin and bot.stdout  # noqa: PT018
        for _ in range(count):
            bot.stdin.write(request)
            bot.stdout.read(4096)
    return count


def serve() -> None:
    work = pieces_of_work()
    for line in sys.stdin:
        name, turn = json.loads(line)
        before = cpu_so_far()
        done = work[name](turn)
        print(json.dumps([cpu_so_far() - before, done]), flush=True)


class Side:
    def __init__(self, root: Path) -> None:
        path = os.pathsep.join([str(root), str(root / "engine")])
        self._process = subprocess.Popen(
            [sys.executable, __file__, "serve"],
            env=os.environ | {"PYTHONPATH": path},
            cwd=root,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._seconds: dict[str, float] = Counter()
        self._done: dict[str, int] = Counter()

    def do(self, name: str, turn: int) -> None:
        """The first turn only warms up."""
        assert self._process.stdin and self._process.stdout  # noqa: PT018
        print(json.dumps([name, turn]), file=self._process.stdin, flush=True)
        seconds, done = json.loads(self._process.stdout.readline())
        if turn:
            self._seconds[name] += seconds
            self._done[name] += done

    def each(self, name: str) -> float:
        return self._seconds[name] / self._done[name]

    def close(self) -> None:
        self._process.communicate()


class Row(NamedTuple):
    title: str
    work: str
    baseline: str | None
    """Today's work that it is compared with. Without one, that is the same work of the release."""
    most: float


ROWS = (
    Row("a decision in games to 21", "to 21", None, 1 / 4),
    Row("a decision in games to 1001", "to 1001", None, 1 / 1.5),
    Row("starting a Python bot", "start", None, 1 / 6),
    Row("the same with NumPy", "start, NumPy", "start", 2),
    Row("starting the Java starter", "start, Java", None, 1 / 2),
    Row("tablic --help", "help", None, 1 / 4),
    Row("games to 21 under Landlock alone", "to 21, Landlock", "to 21, no sandbox", 1.15),
)


def main(turns: int = 8) -> int:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "bots_sandbox", "engine"], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        subprocess.run([sys.executable, "-m", "compileall", "-q", folder, ROOT / "engine"], check=True)
        release, today = Side(Path(folder)), Side(ROOT)
        for turn in range(turns + 1):
            for name in [*(row.work for row in ROWS), "to 21, no sandbox", "floor"]:
                for side in (release, today) if turn % 2 else (today, release):
                    side.do(name, turn)
        release.close()
        today.close()
    missed = False
    for row in ROWS:
        ratio = today.each(row.work) / (today.each(row.baseline) if row.baseline else release.each(row.work))
        missed |= ratio > row.most
        then, now = (side.each(row.work) * 1000 for side in (release, today))
        print(
            f"{row.title:34} {then:8.3f} ms then, {now:8.3f} now:"
            f" {ratio:.2f} of {row.baseline or 'the release'} (target {row.most:.2f})"
        )
    print(f"{'the floor':34} {today.each('floor') * 1000:8.3f} ms")
    return int(missed)


if __name__ == "__main__":
    sys.exit(serve() if sys.argv[1:] == ["serve"] else main(*map(int, sys.argv[1:])))
