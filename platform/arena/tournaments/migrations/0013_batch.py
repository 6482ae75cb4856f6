from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0012_seasons_are_rows"), ("matches", "0011_batches_lead_their_matches")]

    operations = [
        migrations.AddField(
            "tournament",
            "batch",
            models.OneToOneField(
                help_text="Its matches, from the start on.",
                null=True,
                on_delete=models.PROTECT,
                to="matches.batch",
            ),
        )
    ]
