from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("courses", "0008_earlier_batches")]

    operations = [
        migrations.AlterField(
            "trial",
            "batch",
            models.OneToOneField(on_delete=models.PROTECT, related_name="trial", to="matches.batch"),
        ),
        migrations.RemoveField("closingrun", "cancelled"),
        migrations.DeleteModel("TrialMatch"),
    ]
