import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import arena.tournaments.models.series


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0009_times_are_the_series"),
    ]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="was_reference",
            field=models.BooleanField(default=False, help_text="At the end. Such a bot takes no place."),
        ),
        migrations.AddField(
            model_name="series",
            name="settings",
            field=models.JSONField(default=dict, help_text="Its dates' SHARED_SETTINGS, but for the name."),
        ),
        migrations.AddField(
            model_name="stage",
            name="next_step_at",
            field=models.DateTimeField(
                db_index=True, help_text="While it runs unattended, when the site steps it on.", null=True
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="own_settings",
            field=models.JSONField(default=list, help_text="Those that don't follow its series, by name."),
        ),
        migrations.AlterField(
            model_name="series",
            name="points",
            field=models.JSONField(
                default=arena.tournaments.models.series.usual_points,
                help_text="In this season's table, from the first place.",
            ),
        ),
        migrations.CreateModel(
            name="ClosedSeason",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(help_text="From 1.")),
                (
                    "closed_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="What starts later is in the next."
                    ),
                ),
                ("points", models.JSONField(help_text="From the first place.")),
                (
                    "series",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="closed_seasons",
                        to="tournaments.series",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
                "constraints": [
                    models.UniqueConstraint(fields=("series", "number"), name="a_season_closes_once")
                ],
            },
        ),
    ]
