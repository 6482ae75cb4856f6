from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("contests", "0003_earlier_pages")]

    operations = [
        migrations.AddField(
            "page",
            "kind",
            models.CharField(default="league", max_length=20, help_text="One of CONTEST_KINDS."),
            preserve_default=False,
        ),
        migrations.AddField(
            "page",
            "contest_id",
            models.PositiveBigIntegerField(default=0, help_text="The id of its row in that kind's model."),
            preserve_default=False,
        ),
        migrations.AlterField(
            "application",
            "bot",
            models.ForeignKey(
                "bots.bot",
                models.CASCADE,
                null=True,
                related_name="+",
                help_text="If the contest takes bots.",
            ),
        ),
    ]
