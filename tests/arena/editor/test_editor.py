"""Drafts, runs and Submit, as the editor's script asks for them, and the pages of versions."""

import json
import time
from unittest import mock

import pytest

from arena.bots.models import Bot
from arena.bots.store import load_program
from arena.editor import runs
from arena.editor.code import starter_code
from arena.editor.models import Draft, Run
from arena.jobs.models import Host
from arena.leagues.models import League
from arena.matches.models import Match
from arena.web.highlighting import Highlighter
from bots_sandbox import language_problem
from bots_sandbox.program import zip_files
from tablic import referee
from tests.arena.jobs.test_jobs import later
from tests.bots import FIRST_OPTION

NEW = "/leagues/basic/editor/python/"
TALKER = """from tablic import run
from words import WORD

def play(view):
    print(WORD, len(view.hand))
    return view.options[0]

run(play)
"""


def code(text=FIRST_OPTION, **others):
    files = {"bot.py": text} | {f"{name}.py": other for name, other in others.items()}
    return {"files": files, "entry": "bot.py", "base": 0, "kept": []}


def send(person, act, sent, editor_url=NEW, **fields):
    return person.browser.post(f"{editor_url}{act}/", {"code": json.dumps(sent), **fields})


def opened(person, address=NEW):
    return person.browser.get(address).context["data"]


@pytest.fixture
def run(ana, worker):
    def run(sent, editor_url=NEW, opponent="greedy", **fields):
        queued = send(ana, "run", sent, editor_url, opponent=opponent, **fields)
        assert queued.status_code == 200, queued.text
        worker.do_all(Run)
        return ana.browser.get(queued.json()["url"]).json()

    return run


def test_a_run_shows_a_game_with_the_prints_at_each_move_and_counts_for_nothing(run):
    sent = code(TALKER, words="WORD = 'holding'")
    first = run(sent)
    asked = [(frame, each) for frame in first["frames"][1:] for each in frame.get("asked", ())]
    moves = [(frame, each["log"]) for frame, each in asked if each["log"]]
    [seat] = first["seats"]
    assert len(moves) == 24
    assert all(log == f"holding {len(frame['hands'][seat]) + 1}" for frame, log in moves)
    assert (first["problem"], first["frames"][-1]["kind"]) == ("", "end")
    hands = [each["frames"][0]["hands"] for each in (first, run(sent, seed=first["seed"]), run(sent))]
    assert hands[0] == hands[1] != hands[2]
    assert not Match.objects.exists()
    assert not Bot.objects.exclude(owner=None).exists()
    assert Run.objects.exclude(outcome=b"").count() == 1


def test_a_run_shows_the_values_of_each_move(run):
    source = "import tablic\ndef play(view):\n    view.explain(view.options[0], 1.5)\n"
    frames = run(code(source + "    return view.options[0]\ntablic.run(play)"))["frames"]
    valued = [
        (frame, each["values"]) for frame in frames for each in frame.get("asked", ()) if "values" in each
    ]
    assert len(valued) == 24
    assert all((values[0]["card"], values[0]["value"]) == (frame["card"], 1.5) for frame, values in valued)


def test_a_run_meets_the_same_expert_as_the_ladder(run, house):
    League.objects.update(target=1, move_ms=10)
    with mock.patch("tablic.referee.Match", wraps=referee.Match) as match:
        run(code(), opponent="expert")
    _, opponent = match.call_args.args[0]
    assert opponent.program.digest() == house["expert"].active_version.built.digest


def test_in_pairs_the_code_plays_both_seats_of_its_side(run):
    League.objects.update(players=4, teams=True)
    assert run(code())["seats"] in ([0, 2], [1, 3])


def test_a_python_error_marks_the_innermost_line_of_the_authors_own(run):
    crashed = run(code(TALKER, words="import json\nWORD = json.loads('')"))
    [mark] = crashed["marks"]
    assert (mark["path"], mark["line"], "JSONDecodeError" in mark["text"]) == ("words.py", 2, True)
    assert [(each["path"], each["line"]) for each in run(code("a = 1\ndef play(:\n"))["marks"]] == [
        ("bot.py", 2)
    ]


@pytest.mark.parametrize(
    ("language", "opening", "mistake"),
    [
        ("c", "static Move play(", "no_such_name++;"),
        ("cpp", "Move play(", "no_such_name++;"),
        ("java", " play(", "no_such_name++;"),
        ("java", " play(", "int[] none = {}; none[0]++;"),
        ("javascript", "function play(", "no_such_name++;"),
        ("typescript", "function play(", "no_such_name++;"),
        ("typescript", "function play(", "view.hand[99].length;"),
        ("rust", "fn play(", "no_such_name += 1;"),
        ("rust", "fn play(", "let _ = view.options[999];"),
        ("go", "func play(", "noSuchName++"),
        ("go", "func play(", "_ = view.Options[999]"),
        ("csharp", " Play(", "noSuchName++;"),
        ("csharp", " Play(", "view.Scores[99]++;"),
    ],
)
@pytest.mark.slow
def test_a_mistake_marks_its_line_in_every_language(run, language, opening, mistake):
    if problem := language_problem(language, sandboxed=True):
        pytest.skip(problem)
    sent = starter_code(language)
    lines = sent["files"][sent["entry"]].split("\n")
    at = next(number for number, line in enumerate(lines, 1) if opening in line and line.endswith("{"))
    sent["files"][sent["entry"]] = "\n".join([*lines[:at], mistake, *lines[at:]])
    outcome = run(sent, f"/leagues/basic/editor/{language}/")
    assert [(each["path"], each["line"]) for each in outcome["marks"]] == [(sent["entry"], at + 1)], outcome[
        "problem"
    ]
    assert outcome["marks"][0]["text"]


def test_a_run_is_sandboxed(run, tmp_path):
    canary = tmp_path / "canary"
    canary.write_text("chirp")
    outcome = run(code(f"print(open({str(canary)!r}).read())"))
    assert outcome["marks"][0]["text"].startswith(("PermissionError", "FileNotFoundError"))
    assert "chirp" not in json.dumps(outcome)


def test_runs_have_a_quota_and_a_machine_without_a_sandbox_takes_none(ana, run, worker, monkeypatch):
    monkeypatch.setattr(runs, "MAX_RUNS_PER_HOUR", 1)
    for _ in range(2):  # the second takes the first one's place
        assert send(ana, "run", code(), opponent="greedy").status_code == 200
    Host.objects.update(unsafe=True)
    worker.host.refresh_from_db()
    assert worker.inbox() == []
    assert "only from its organisers" in send(ana, "run", code(), opponent="greedy").text
    Host.objects.update(unsafe=False)
    Run.objects.update(status="finished")
    refused = send(ana, "run", code(), opponent="greedy")
    assert (refused.status_code, "Try again in 60 min" in refused.text) == (429, True)
    with later(minutes=61):
        assert send(ana, "run", code(), opponent="greedy").status_code == 200


def test_a_stale_tab_saves_over_nothing(ana):
    def save(text, revision, writer):
        return send(ana, "save", code(text), revision=revision, writer=writer)

    assert opened(ana)["code"] == starter_code("python")
    assert save("one", 0, "a").json() == {"revision": 1}
    assert save("two", 0, "a").json() == {"revision": 2}, "its first answer may have been lost"
    stale = save("other", 0, "b")
    assert (stale.status_code, stale.json()) == (409, {"code": code("two"), "revision": 2})
    assert opened(ana)["code"] == code("two")
    assert opened(ana, f"{NEW}?from=starter")["code"] == starter_code("python")
    assert save("other", 2, "b").status_code == 200


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ([], "can't read"),
        (code() | {"base": 10**30}, "can't read"),
        (code() | {"files": {"../bot.py": ""}}, "can't be a file's name"),
        (code("\0"), "not text"),
        (code("\ud800"), "not text"),
        (code("ђ" * 150_001), "300 kB"),
    ],
    ids=["a list", "base", "path", "nul", "surrogate", "long"],
)
def test_bad_code_is_refused_with_its_cause(ana, sent, cause):
    refused = send(ana, "save", sent, revision=0, writer="a")
    assert (refused.status_code, cause in refused.json()["detail"]) == (400, True)


def test_submit_makes_a_version_and_never_replaces_a_bot_of_the_same_name(ana, worker):
    send(ana, "save", code(), revision=0, writer="a")
    address = send(ana, "submit", code(), name="mine", note="The first").json()["url"]
    worker.check_all()
    version = Bot.objects.get(name="mine").active_version
    assert (address, version.note, Draft.objects.count()) == (version.bot.get_absolute_url(), "The first", 0)
    assert "Choose another name" in send(ana, "submit", code("pass"), name="mine").text
    send(ana, "submit", code("\nimport nothing"), f"{address}editor/")
    worker.check_all()
    assert opened(ana, f"{address}editor/")["rejection"]["marks"][0]["line"] == 2


def test_any_version_is_a_start_and_its_binary_files_go_along(ana, worker):
    files = {"bot.py": FIRST_OPTION.encode(), "data/weights.bin": b"\0\xff"}
    bot = Bot.objects.get(pk=ana.upload(zip_files(files), file_name="bot.zip").json()["id"])
    ana.upload("pass")
    editor_url = f"/bots/{bot.pk}/editor/"
    assert opened(ana, editor_url)["code"]["files"] == {"bot.py": "pass"}
    start = opened(ana, f"{editor_url}?from=1")["code"]
    start["files"]["bot.py"] += "# more\n"
    send(ana, "submit", start, editor_url)
    assert load_program(bot.versions.get(number=3).source).files == files | {
        "bot.py": files["bot.py"] + b"# more\n"
    }


def test_two_versions_are_compared_line_by_line(ana, worker):
    lines = [f"a{number} = '<{number}>'" for number in range(20)]
    first = {"bot.py": "\n".join(lines).encode(), "old.txt": b"x", "same.txt": b"y"}
    lines[10] = "b = 1"
    second = {"bot.py": "\n".join(lines).encode(), "new.bin": b"\0", "same.txt": b"y"}
    for files in (first, second):
        bot = ana.upload(zip_files(files), file_name="bot.zip").json()["id"]
    page = ana.browser.get(f"/bots/{bot}/changes/")
    edited, added, removed = page.context["changes"]
    assert [(line.kind, line.old, line.new) for line in edited.hunks[0]][2:6] == [
        ("same", 10, 10),
        ("removed", 11, None),
        ("added", None, 11),
        ("same", 12, 12),
    ]
    assert (added.kind, added.hunks, removed.kind, removed.removed) == ("added", None, "removed", 1)
    assert '<span class="string">&lt;10&gt;</span>' in page.text
    ana.browser.post(f"/bots/{bot}/versions/1/note/", {"note": "<Twenty> lines"})
    source = ana.browser.get(f"/bots/{bot}/versions/1/source/").text
    assert (source.count('<span class="line">'), "&lt;Twenty&gt; lines" in source) == (22, True)


def test_text_that_is_not_coloured_in_time_is_still_shown_whole(monkeypatch):
    clock = iter(range(100))
    monkeypatch.setattr(time, "thread_time", lambda: next(clock) / 10)
    lines = Highlighter().lines("bot.py", "if a:\r\n" * 9 + "if <b>:")
    assert (len(lines), "keyword" in lines[0], lines[-1]) == (10, True, "if &lt;b&gt;:")


TESTS = {"test.py": "assert 1", "tests/check.py": "assert 2"}


def messages_on(person, answer):
    return " ".join(map(str, person.browser.get(answer.json()["url"]).context["messages"]))


@pytest.mark.parametrize("folder", ["", "src/"])
def test_files_that_a_version_leaves_out_stay_in_the_draft(ana, folder):
    files = {folder + path: text for path, text in ({"bot.py": FIRST_OPTION} | TESTS).items()}
    sent = code() | {"files": files, "entry": f"{folder}bot.py"}
    send(ana, "save", sent, revision=0, writer="a")
    answer = send(ana, "submit", sent, name="mine", writer="a")
    assert messages_on(ana, answer).endswith(f"stay in your draft: {folder}test.py, {folder}tests/check.py")
    editor_url = f"{answer.json()['url']}editor/"
    assert opened(ana, editor_url)["code"] == sent | {"base": 1}
    assert opened(ana)["code"] == starter_code("python")
    files[f"{folder}test.py"] = "assert 3"  # which no save brings to the site
    send(
        ana,
        "save",
        sent | {"files": {"bot.py": ""}},
        editor_url,
        revision=opened(ana, editor_url)["revision"],
        writer="b",
    )
    send(ana, "submit", sent, editor_url, writer="b")
    assert opened(ana, editor_url)["code"]["files"] == files


def test_submitting_an_earlier_version_says_that_it_plays_and_keeps_its_note(ana, worker):
    editor_url = send(ana, "submit", code(), name="mine", note="The first").json()["url"] + "editor/"
    bot = worker.ready(ana, f"{FIRST_OPTION}# the second")
    said = messages_on(
        ana, send(ana, "submit", opened(ana, f"{editor_url}?from=1")["code"], editor_url, note="Again")
    )
    assert "no version was added. Version 1 is the one that plays from now on." in said
    assert said.endswith("this one was not saved: Again")
    bot.refresh_from_db()
    assert (bot.active_version.number, bot.active_version.note) == (1, "The first")


def test_two_versions_that_differ_only_in_their_entry_say_so(ana):
    sent = code(other=f"{FIRST_OPTION}# another")
    address = send(ana, "submit", sent, name="mine").json()["url"]
    send(ana, "submit", sent | {"entry": "other.py"}, f"{address}editor/")
    page = ana.browser.get(f"{address}changes/").text
    assert "Version 1 starts from <code>bot.py</code>, and version 2 from <code>other.py</code>" in page
    assert "the same files" not in page


@pytest.mark.parametrize(
    ("body", "fault", "lines"),
    [("while True: pass", "timeout", []), ("return None", "crash", []), ("return 1 / 0", "crash", [3])],
)
def test_a_fault_on_the_first_move_is_no_failure_to_start_and_the_call_of_run_is_not_marked(
    run, body, fault, lines
):
    if fault == "timeout":  # the others need time to print a traceback
        League.objects.update(bank_ms=100)
    outcome = run(code(f"from tablic import run\ndef play(view):\n    {body}\nrun(play)\n"), seed="0" * 16)
    assert (outcome["hasStarted"], outcome["frames"][-1]["fault"]) == (True, fault)
    assert [mark["line"] for mark in outcome["marks"]] == lines


def test_a_bot_that_fails_before_its_first_request_could_not_start(run):
    outcome = run(code("import nothing"))
    assert (outcome["hasStarted"], outcome["marks"][0]["line"]) == (False, 1)
