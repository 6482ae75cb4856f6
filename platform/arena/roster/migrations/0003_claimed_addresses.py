from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("roster", "0002_claimed_rows"),
    ]

    operations = [
        migrations.AddField(
            model_name="student",
            name="has_claimed_email",
            field=models.BooleanField(default=False, help_text="The same, of its address."),
        ),
    ]
