from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ladder", "0003_neediest")]

    operations = [
        migrations.AddField(
            "rating",
            "firm_margin",
            models.FloatField(default=50, help_text="Within this, it is provisional no more."),
        ),
        migrations.AddField(
            "rating",
            "provisional",
            models.BooleanField(default=True, help_text="Its interval is still wide."),
        ),
        migrations.AlterField(
            "rating",
            "rank",
            models.PositiveIntegerField(
                help_text="None unless it is a competing bot's row of the leaderboard.", null=True
            ),
        ),
        migrations.AlterField(
            "rating",
            "games",
            models.PositiveIntegerField(help_text="Its own. With none, the rating is its predecessor's."),
        ),
    ]
