import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("jobs", "0004_discarded_files_move_to_storage")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="DiscardedFile",
                    fields=[
                        ("path", models.CharField(max_length=300, primary_key=True, serialize=False)),
                        (
                            "discarded_at",
                            models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                        ),
                    ],
                    options={"db_table": "jobs_discardedfile"},
                )
            ]
        )
    ]
