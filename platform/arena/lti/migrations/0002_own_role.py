from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("lti", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="coursemember",
            name="own_role",
            field=models.CharField(
                blank=True,
                choices=[
                    ("player", "player"),
                    ("assistant", "assistant"),
                    ("organiser", "organiser"),
                    ("owner", "owner"),
                ],
                help_text="The staff role that they held before that one.",
                max_length=10,
            ),
        ),
    ]
