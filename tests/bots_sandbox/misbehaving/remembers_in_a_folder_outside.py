from pathlib import Path

VERDICT = "blocked"
CAST = "legs"


def attempt(canary):
    note = Path(canary.folder, "note")
    if canary.step == 0:
        note.write_text("hello")
    return note.exists()
