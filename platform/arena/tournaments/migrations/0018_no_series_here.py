from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0017_no_stage_here"), ("series", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    "tournament",
                    "league",
                    models.ForeignKey("leagues.league", models.PROTECT, related_name="%(class)ss"),
                ),
                migrations.AlterField(
                    "tournament",
                    "series",
                    models.ForeignKey("series.series", models.SET_NULL, null=True, related_name="%(class)ss"),
                ),
                migrations.DeleteModel("ClosedSeason"),
                migrations.DeleteModel("Series"),
            ]
        )
    ]
