from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("roster", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="student",
            name="is_claimed",
            field=models.BooleanField(
                default=False,
                help_text="A learning platform gave the row or its id, and no import has confirmed that since.",
            ),
        ),
    ]
