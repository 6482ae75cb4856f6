from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0011_batches_lead_their_matches"),
    ]

    operations = [
        migrations.AddField(
            model_name="batch",
            name="unqueued",
            field=models.PositiveIntegerField(
                default=0, help_text="The matches that it expects to queue yet."
            ),
        ),
        migrations.AddField(
            model_name="headtohead",
            name="scored_games",
            field=models.PositiveIntegerField(default=0, help_text="Those of them whose points are counted."),
        ),
        migrations.AddField(
            model_name="headtohead",
            name="scored_wins",
            field=models.FloatField(
                default=0, help_text="This and the next two are `first`'s, in those games."
            ),
        ),
        migrations.AddField(
            model_name="headtohead",
            name="soft_squares",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="headtohead",
            name="soft_wins",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="withheldresult",
            name="evidence",
            field=models.JSONField(
                default=list, help_text="Rows of two positions, and their `PairEvidence`."
            ),
        ),
    ]
