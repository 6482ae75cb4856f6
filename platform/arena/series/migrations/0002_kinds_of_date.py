from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("series", "0001_initial"), ("tournaments", "0018_no_series_here")]

    operations = [
        migrations.AddField(
            "series",
            "kind",
            models.CharField(default="tournament", max_length=20, help_text="One of DATE_KINDS."),
            preserve_default=False,
        )
    ]
