from django.db import migrations


class Migration(migrations.Migration):
    """`similarity` has taken these models over, with their tables."""

    dependencies = [("bots", "0012_fingerprints_of_tokens"), ("similarity", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.DeleteModel("BaseFile"), migrations.DeleteModel("Fingerprint")]
        )
    ]
