from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("jobs", "0003_host_processes")]

    operations = [
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("DiscardedFile")])
    ]
