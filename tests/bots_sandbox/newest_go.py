"""Run by `make test-newest`, which brings Go along. pytest collects it only when it is named."""

import os
import subprocess

from bots_sandbox import Allowance, Limits, start
from bots_sandbox.uploads import read_upload
from tests.bots_sandbox.helpers import ask

# With one processor, the timer's goroutine runs only if the loop is interrupted by a signal.
SOURCE = """package main
import ("fmt"; "runtime"; "sync/atomic"; "time")
func main() {
    runtime.GOMAXPROCS(1)
    var stop atomic.Bool
    time.AfterFunc(20*time.Millisecond, func() { stop.Store(true) })
    for !stop.Load() {}
    fmt.Println("{}")
}"""


def test_a_timer_stops_a_busy_go_program(walls, tmp_path):
    (tmp_path / "bot.go").write_text(SOURCE)
    subprocess.run(["go", "build", "bot.go"], cwd=tmp_path, check=True, env=os.environ | {"CGO_ENABLED": "0"})
    with start(read_upload("bot", (tmp_path / "bot").read_bytes()), Limits()) as process:
        assert ask(process, allowance=Allowance(3, 20)) == {}
