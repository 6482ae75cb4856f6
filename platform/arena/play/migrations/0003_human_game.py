from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("play", "0002_dealer_jobs")]

    operations = [migrations.RenameModel("Table", "HumanGame")]
