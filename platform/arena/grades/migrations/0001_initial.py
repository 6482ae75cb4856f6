import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("bots", "0004_disqualified_by"),
        ("leagues", "0001_initial"),
        ("matches", "0006_batches"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ClosingRun",
            fields=[
                (
                    "batch",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="matches.batch",
                    ),
                ),
                (
                    "entrants",
                    models.JSONField(
                        default=list, help_text="The ids of the members' versions, in a random order."
                    ),
                ),
                ("house", models.JSONField(default=list, help_text="The ids of the house bots' versions.")),
                (
                    "repeats",
                    models.PositiveIntegerField(
                        default=0, help_text="An entrant's matches against one house bot."
                    ),
                ),
                (
                    "unqueued",
                    models.PositiveIntegerField(
                        default=0, help_text="The matches that are still to be queued."
                    ),
                ),
                ("games_each", models.PositiveIntegerField(help_text="What every entrant plays.")),
                ("cancelled", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "settled_at",
                    models.DateTimeField(
                        db_index=True, help_text="Its grades never change after it.", null=True
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="closing_runs",
                        to="leagues.league",
                    ),
                ),
            ],
            options={
                "ordering": ["-batch_id"],
            },
        ),
        migrations.CreateModel(
            name="Grade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("bot_name", models.CharField(blank=True, max_length=40)),
                (
                    "note",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("disqualified", "disqualified"),
                            ("checking", "being checked"),
                            ("rejected", "rejected"),
                            ("retired", "retired"),
                            ("no bot", "no bot"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "games",
                    models.PositiveIntegerField(
                        default=0, help_text="This and the rest are stored as the run ends."
                    ),
                ),
                ("elo", models.FloatField(null=True)),
                ("low", models.FloatField(null=True)),
                ("high", models.FloatField(null=True)),
                (
                    "beat",
                    models.JSONField(
                        default=dict,
                        help_text="By house bot: whether the whole 95% interval against it lies above even.",
                    ),
                ),
                (
                    "bot",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bots.bot",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grades",
                        to="courses.closingrun",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bots.version",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
    ]
