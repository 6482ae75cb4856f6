from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0015_phrases_have_codes")]

    operations = [migrations.DeleteModel("Event")]
