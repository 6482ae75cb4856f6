from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0002_pulse_and_discarded_files"),
    ]

    operations = [
        migrations.AddField(
            model_name="host",
            name="processes",
            field=models.PositiveSmallIntegerField(default=0, help_text="The most that its pool may have."),
        ),
        migrations.AddField(
            model_name="host",
            name="sends_mail",
            field=models.BooleanField(default=False, help_text="It has the mail server's settings."),
        ),
    ]
