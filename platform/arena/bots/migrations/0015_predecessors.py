import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0014_no_fingerprints_here"),
    ]

    operations = [
        migrations.AddField(
            model_name="version",
            name="predecessor",
            field=models.ForeignKey(
                blank=True,
                help_text="The one whose place it first took.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="bots.version",
            ),
        ),
    ]
