from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("courses", "0006_no_pin_on_a_result"), ("matches", "0011_batches_lead_their_matches")]

    operations = [
        migrations.AddField(
            "closingrun",
            "clock",
            models.JSONField(default=dict, help_text="`move_ms` and `bank_ms`, as they were at the start."),
        ),
        migrations.AddField(
            "trial",
            "batch",
            models.OneToOneField(
                null=True, on_delete=models.PROTECT, related_name="trial", to="matches.batch"
            ),
        ),
    ]
