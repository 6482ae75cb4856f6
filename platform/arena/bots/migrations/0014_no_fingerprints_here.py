from django.db import migrations


class Migration(migrations.Migration):
    """`similarity` has taken these models over, with their tables."""

    dependencies = [("bots", "0013_house_numbers"), ("similarity", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.DeleteModel("BaseFile"), migrations.DeleteModel("Fingerprint")]
        )
    ]
