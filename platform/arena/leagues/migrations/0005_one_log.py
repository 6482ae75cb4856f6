from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("leagues", "0004_assistant_invitation")]

    operations = [
        migrations.RenameModel("StaffAct", "LogLine"),
        migrations.AlterField(
            "logline",
            "league",
            models.ForeignKey(on_delete=models.CASCADE, related_name="log_lines", to="leagues.league"),
        ),
        migrations.AddField(
            "logline",
            "page",
            models.CharField(
                blank=True,
                db_index=True,
                help_text="The path of the page. Empty for the staff's log.",
                max_length=200,
            ),
        ),
        migrations.AddField(
            "logline",
            "round",
            models.PositiveSmallIntegerField(default=0, help_text="It stays hidden as long as this round."),
        ),
        migrations.AddField(
            "logline",
            "link",
            models.CharField(
                blank=True, help_text="The path of what it is about, such as a bot.", max_length=200
            ),
        ),
    ]
