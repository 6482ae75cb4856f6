from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("courses", "0005_earlier_teams_and_pins")]

    operations = [migrations.RemoveField(model_name="result", name="pinned")]
