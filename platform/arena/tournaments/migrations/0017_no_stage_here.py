from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0016_no_log_here")]

    operations = [migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Stage")])]
