from typing import Any

from django.core.management.base import CommandError

from arena.operations.command import ArenaCommand
from arena.operations.preflight import is_migrated
from bots_sandbox import diagnose, sandbox_problem


class Command(ArenaCommand):
    help = "Runs the sandbox's self-tests, shows which layers and languages work, and names damaged files."

    def handle(self, *args: Any, **options: Any) -> None:
        findings = diagnose()
        width = max(len(finding.name) for finding in findings)
        for finding in findings:
            verdict = "works" if finding.works else "missing"
            self.say(f"{finding.name:{width}}  {verdict:7}  {finding.detail}".rstrip())
        if is_migrated():
            self.name_damaged_files()
        if problem := sandbox_problem():
            raise CommandError(f"This machine can't take uploads: {problem}.")
        self.say("This machine can take uploads.")
