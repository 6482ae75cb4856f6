from django.db import migrations, models
from django.utils import timezone


class Migration(migrations.Migration):
    dependencies = [("matches", "0010_known_cards")]

    operations = [
        migrations.AddField(
            "batch",
            "kind",
            models.CharField(
                default="closing",
                help_text="Of its matches. It names the planner that leads it.",
                max_length=10,
            ),
            preserve_default=False,
        ),
        migrations.AddField("batch", "cancelled", models.BooleanField(default=False)),
        migrations.AddField(
            "batch",
            "wake_at",
            models.DateTimeField(
                db_index=True,
                default=timezone.now,
                help_text="When it is looked at next. None once over.",
                null=True,
            ),
        ),
    ]
