"""What a bot in Rust, Go, TypeScript or C# gets from its rules file beside the rules."""

import functools
import json

import pytest

from bots_sandbox import LANGUAGES, Limits, Program, Violation, start
from tablic.house import house_program
from tablic.referee import Bot, Match, Terms, build_bot
from tablic.rules import BASIC
from tests.bots_sandbox.helpers import AMPLE, linux_only, needs

# Each prints a parameter without a line end, explains too much, makes its own move, and challenges.
BOTS = {
    "rust": """mod tablic;
        fn main() { tablic::run_with_challenges(|v| {
            print!("{};", v.parameter("x", 0.0));
            for i in 0..300 { v.explain(v.options[0], if i == 1 { f64::NAN } else { 0.5 }); }
            v.rules.best_move(v.hand, v.table)
        }, |v| v.pending.is_some()) }""",
    "go": """package main
import ("fmt"; "math")
func main() { RunTablic(func(v *View) Move {
    fmt.Print(v.Parameter("x", 0), ";")
    for i := 0; i < 300; i++ {
        v.Explain(v.Options[0], map[bool]float64{true: math.NaN(), false: 0.5}[i == 1])
    }
    return v.Rules.BestMove(v.Hand, v.Table)
}, func(v *View) bool { return v.Pending != nil }) }""",
    "typescript": """import { run } from "./tablic.cjs";
        run((v) => {
            process.stdout.write(`${v.parameters.x};`);
            for (let i = 0; i < 300; i++) v.explain(v.options[0], i === 1 ? NaN : 0.5);
            return v.rules.bestMove(v.hand, v.table);
        }, (v) => v.pending);""",
    "csharp": """Tablic.Run(v => {
            Console.Write($"{v.Parameter("x", 0)};");
            for (int i = 0; i < 300; i++) v.Explain(v.Options[0], i == 1 ? double.NaN : 0.5);
            return v.Rules.BestMove(v.Hand, v.Table);
        }, v => v.Pending != null);""",
}
MOVE = {"card": "8H", "take": ["3S", "5C"]}
PLAY = {"type": "play", "hand": ["8H"], "table": ["5C", "3S"], "last_capture": None, "options": [MOVE]}
REQUESTS = [{"type": "start", "rules": BASIC.to_json(), "options": [{"ready": True}]}, PLAY, PLAY]

pytestmark = [linux_only, pytest.mark.slow, pytest.mark.parametrize("language", BOTS)]


@functools.cache
def built(language):
    needs(language)
    entry = LANGUAGES[language].usual_entry
    requests = "".join(json.dumps(each | {"id": number}) + "\n" for number, each in enumerate(REQUESTS))
    files = {entry: BOTS[language], "bot.toml": "[parameters]\nx = 1.5", "requests.jsonl": requests}
    return build_bot(
        Program({path: text.encode() for path, text in files.items()}, language, entry), sandboxed=True
    )


def test_a_bot_gets_its_parameters_prints_to_its_log_and_challenges_on_the_quick_clock(language):
    bots = [Bot("new", built(language)), Bot("random", house_program("random"))]
    report = next(Match(bots, Terms(target=1, move_ms=10, bank_ms=500), "rules", 1, True).play())
    assert (report.fault, report.logs[0].count("1.5;")) == (None, 24)
    assert any(move.get("challenged", {}).get("by") == 0 for move in report.game["rounds"][0]["moves"])


def test_requests_come_from_a_file_and_each_answer_has_its_own_values(language, monkeypatch):
    def last_answer(line):
        answer = json.loads(line)
        return answer if answer["id"] == 2 else None

    bot = built(language)
    monkeypatch.setenv("TABLIC_REQUESTS", "requests.jsonl")
    with start(bot, Limits(), sandboxed=False) as process:
        answer = process.ask(b"not a request\n", last_answer, AMPLE)
    values = [MOVE | {"value": None if number == 1 else 0.5} for number in range(200)]
    assert answer == MOVE | {"id": 2, "values": values}

    monkeypatch.setenv("TABLIC_REQUESTS", "missing.jsonl")
    with start(bot, Limits(), sandboxed=False) as process, pytest.raises(Violation):
        process.wait(AMPLE)
    assert "missing.jsonl" in process.log()
