from django.db import migrations


class Migration(migrations.Migration):
    """A migration of `courses` runs before this one, and copies these fields to its closing runs."""

    dependencies = [("matches", "0006_batches")]

    operations = [
        migrations.RemoveField("batch", name)
        for name in ("entrants", "games_each", "cancelled", "created_at")
    ]
