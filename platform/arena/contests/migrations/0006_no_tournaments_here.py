from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("contests", "0005_earlier_contests")]

    operations = [
        migrations.RemoveConstraint("page", "one_page_for_a_tournament"),
        migrations.RemoveConstraint("page", "one_page_for_a_league"),
        migrations.RemoveField("page", "tournament"),
        migrations.AddConstraint(
            "page", models.UniqueConstraint(fields=("kind", "contest_id"), name="one_page_for_a_contest")
        ),
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("SeriesPage")]),
    ]
