from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0011_earlier_series")]

    operations = [migrations.RemoveField(model_name="series", name="season_starts")]
