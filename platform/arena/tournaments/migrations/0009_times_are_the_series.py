from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0008_earlier_series_and_meetings")]

    operations = [migrations.RemoveField(model_name="tournament", name="series_times")]
