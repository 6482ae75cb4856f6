"""The stage comes from `tournaments`, and keeps its table."""

import django.utils.timezone
from django.db import migrations, models

STAGE = migrations.CreateModel(
    name="Stage",
    fields=[
        (
            "tournament",
            models.OneToOneField(
                "tournaments.tournament", models.CASCADE, primary_key=True, related_name="+", serialize=False
            ),
        ),
        (
            "step",
            models.PositiveIntegerField(default=0, help_text="Rises with each click, so none counts twice."),
        ),
        (
            "scene",
            models.CharField(
                max_length=10,
                default="board",
                choices=[(name, name.title()) for name in ("board", "pairing", "game", "result", "podium")],
            ),
        ),
        (
            "since",
            models.DateTimeField(
                default=django.utils.timezone.now, help_text="A game's frames are timed from this."
            ),
        ),
        (
            "fixture",
            models.ForeignKey(
                "tournaments.fixture",
                models.SET_NULL,
                null=True,
                related_name="+",
                help_text="The one on show, or last shown.",
            ),
        ),
        ("rounds_shown", models.PositiveSmallIntegerField(default=0)),
        (
            "fixtures_shown",
            models.JSONField(default=list, help_text="The ids of those shown in later rounds."),
        ),
        (
            "next_step_at",
            models.DateTimeField(
                null=True, db_index=True, help_text="While it runs unattended, when the site steps it on."
            ),
        ),
    ],
    options={"db_table": "tournaments_stage"},
)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0017_no_stage_here")]

    operations = [migrations.SeparateDatabaseAndState(state_operations=[STAGE])]
