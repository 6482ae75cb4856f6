from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("courses", "0012_batches_know_what_is_left")]

    operations = [migrations.RemoveField("closingrun", "unqueued")]
