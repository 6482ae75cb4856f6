"""These models come from `tournaments` and `contests`, and keep their tables."""

import django.utils.timezone
from django.db import migrations, models

from arena.series.models import usual_points

REPEATS = [
    ("never", "Once only"),
    ("daily", "Every day"),
    ("weekly", "Every week"),
    ("monthly", "Every month"),
]
MODELS = [
    migrations.CreateModel(
        name="Series",
        fields=[
            (
                "id",
                models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
            ),
            ("league", models.ForeignKey("leagues.league", models.CASCADE, related_name="series")),
            ("name", models.CharField(max_length=80)),
            (
                "settings",
                models.JSONField(default=dict, help_text="Its dates' shared settings, but for the name."),
            ),
            ("repeat", models.CharField(max_length=10, choices=REPEATS)),
            ("zone", models.CharField(max_length=60)),
            (
                "first_number",
                models.PositiveIntegerField(default=1, help_text="Of the date that the rest follow from."),
            ),
            ("first_times", models.JSONField(help_text="That date's local start, deadline and round times.")),
            (
                "bots",
                models.ManyToManyField(
                    "bots.bot", related_name="+", help_text="The organisers' list, for every date."
                ),
            ),
            (
                "points",
                models.JSONField(
                    default=usual_points, help_text="In this season's table, from the first place."
                ),
            ),
            (
                "edits",
                models.PositiveIntegerField(default=0, help_text="Calendars tell newer from older by it."),
            ),
            ("ended_at", models.DateTimeField(null=True)),
        ],
        options={"db_table": "tournaments_series", "ordering": ["id"], "verbose_name_plural": "series"},
    ),
    migrations.CreateModel(
        name="ClosedSeason",
        fields=[
            (
                "id",
                models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
            ),
            ("series", models.ForeignKey("series.series", models.CASCADE, related_name="closed_seasons")),
            ("number", models.PositiveIntegerField(help_text="From 1.")),
            (
                "closed_at",
                models.DateTimeField(
                    default=django.utils.timezone.now, help_text="What starts later is in the next."
                ),
            ),
            ("points", models.JSONField(help_text="From the first place.")),
        ],
        options={
            "db_table": "tournaments_closedseason",
            "ordering": ["number"],
            "constraints": [
                models.UniqueConstraint(fields=("series", "number"), name="a_season_closes_once")
            ],
        },
    ),
    migrations.CreateModel(
        name="SeriesPage",
        fields=[
            (
                "id",
                models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
            ),
            ("text", models.TextField(blank=True, help_text="Markdown: rules, prizes, schedule.")),
            (
                "terms",
                models.TextField(
                    blank=True, help_text="Markdown. If there are any, entrants accept them first."
                ),
            ),
            (
                "needs_approval",
                models.BooleanField(default=False, help_text="An organiser approves each entrant."),
            ),
            (
                "logo",
                models.BinaryField(
                    default=b"", help_text="A PNG that the site made from the organiser's picture."
                ),
            ),
            (
                "logo_hash",
                models.CharField(max_length=16, blank=True, help_text="Tells browsers of a new logo."),
            ),
            ("series", models.ForeignKey("series.series", models.CASCADE, related_name="pages")),
        ],
        options={
            "db_table": "contests_seriespage",
            "constraints": [models.UniqueConstraint(fields=("series",), name="one_page_for_a_series")],
        },
    ),
]


class Migration(migrations.Migration):
    dependencies = [("contests", "0006_no_tournaments_here"), ("tournaments", "0017_no_stage_here")]

    operations = [migrations.SeparateDatabaseAndState(state_operations=MODELS)]
