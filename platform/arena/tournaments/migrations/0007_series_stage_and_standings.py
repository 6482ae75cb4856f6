import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import arena.tournaments.models.series


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0010_authors_words"),
        ("leagues", "0003_owners"),
        ("matches", "0010_known_cards"),
        ("tournaments", "0006_no_notices_here"),
    ]

    operations = [
        migrations.CreateModel(
            name="Meeting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entrant", models.PositiveSmallIntegerField()),
                (
                    "column",
                    models.PositiveSmallIntegerField(help_text="The opponent, or in a Swiss the round."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Series",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                (
                    "repeat",
                    models.CharField(
                        choices=[
                            ("never", "Once only"),
                            ("daily", "Every day"),
                            ("weekly", "Every week"),
                            ("monthly", "Every month"),
                        ],
                        max_length=10,
                    ),
                ),
                ("zone", models.CharField(max_length=60)),
                (
                    "first_number",
                    models.PositiveIntegerField(
                        default=1, help_text="Of the date that the rest follow from."
                    ),
                ),
                (
                    "first_times",
                    models.JSONField(help_text="That date's local start, deadline and round times."),
                ),
                (
                    "points",
                    models.JSONField(
                        default=arena.tournaments.models.series.usual_points,
                        help_text="In the season table, from the first place.",
                    ),
                ),
                (
                    "season_starts",
                    models.JSONField(default=list, help_text="Of the second season, and so on."),
                ),
                (
                    "edits",
                    models.PositiveIntegerField(
                        default=0, help_text="Calendars tell newer from older by it."
                    ),
                ),
                ("ended_at", models.DateTimeField(null=True)),
            ],
            options={
                "verbose_name_plural": "series",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Stage",
            fields=[
                (
                    "tournament",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="tournaments.tournament",
                    ),
                ),
                (
                    "step",
                    models.PositiveIntegerField(
                        default=0, help_text="Rises with each click, so none counts twice."
                    ),
                ),
                (
                    "scene",
                    models.CharField(
                        choices=[
                            ("board", "Board"),
                            ("pairing", "Pairing"),
                            ("game", "Game"),
                            ("result", "Result"),
                            ("podium", "Podium"),
                        ],
                        default="board",
                        max_length=10,
                    ),
                ),
                (
                    "since",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="A game's frames are timed from this."
                    ),
                ),
                ("rounds_shown", models.PositiveSmallIntegerField(default=0)),
                (
                    "fixtures_shown",
                    models.JSONField(default=list, help_text="The ids of those shown in later rounds."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Standings",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("has_hidden_results", models.BooleanField()),
                ("rows", models.JSONField(help_text="Each is a `tablic.tournament.standings.Standing`.")),
                ("unplaced", models.JSONField(help_text="The entrants who get no place.")),
            ],
            options={
                "verbose_name_plural": "standings",
            },
        ),
        migrations.AddField(
            model_name="tournament",
            name="date_number",
            field=models.PositiveIntegerField(default=0, help_text="Which of its series' dates it is."),
        ),
        migrations.AddField(
            model_name="tournament",
            name="logged",
            field=models.PositiveIntegerField(default=0, help_text="Rises with each line of its log."),
        ),
        migrations.AddField(
            model_name="tournament",
            name="rank_after",
            field=models.DateTimeField(help_text="Until then, new results wait to be ranked.", null=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="ranked_revision",
            field=models.PositiveIntegerField(default=0, help_text="That of its stored standings."),
        ),
        migrations.AddField(
            model_name="tournament",
            name="revealed_fixtures",
            field=models.JSONField(default=list, help_text="The ids of those revealed in later rounds."),
        ),
        migrations.AddField(
            model_name="tournament",
            name="revision",
            field=models.PositiveIntegerField(default=1, help_text="Rises with whatever its pages show."),
        ),
        migrations.AddIndex(
            model_name="fixture",
            index=models.Index(fields=["tournament", "reason"], name="tournaments_tournam_041023_idx"),
        ),
        migrations.AddField(
            model_name="meeting",
            name="fixture",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tournaments.fixture"
            ),
        ),
        migrations.AddField(
            model_name="meeting",
            name="tournament",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="tournaments.tournament",
            ),
        ),
        migrations.AddField(
            model_name="series",
            name="bots",
            field=models.ManyToManyField(
                help_text="The organisers' list, for every date.", related_name="+", to="bots.bot"
            ),
        ),
        migrations.AddField(
            model_name="series",
            name="league",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="series", to="leagues.league"
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="series",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="tournaments",
                to="tournaments.series",
            ),
        ),
        migrations.AddConstraint(
            model_name="tournament",
            constraint=models.UniqueConstraint(
                fields=("series", "date_number"), name="one_tournament_for_a_date"
            ),
        ),
        migrations.AddField(
            model_name="stage",
            name="fixture",
            field=models.ForeignKey(
                help_text="The one on show, or last shown.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="tournaments.fixture",
            ),
        ),
        migrations.AddField(
            model_name="standings",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tournaments.tournament"
            ),
        ),
        migrations.AddIndex(
            model_name="meeting",
            index=models.Index(
                fields=["tournament", "entrant", "column"], name="tournaments_tournam_898336_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="standings",
            constraint=models.UniqueConstraint(
                fields=("tournament", "has_hidden_results"), name="one_row_of_standings"
            ),
        ),
    ]
