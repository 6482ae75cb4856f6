from django.db import migrations


class Migration(migrations.Migration):
    """Two models leave for `roster` and `similarity`, and two get clearer names. All keep their tables."""

    dependencies = [
        ("courses", "0010_pins_and_deleted_accounts"),
        ("roster", "0001_initial"),
        ("similarity", "0001_initial"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel("Student"),
                migrations.DeleteModel("Comparison"),
                migrations.AlterModelTable("Column", "courses_column"),
                migrations.RenameModel("Column", "GradebookColumn"),
                migrations.AlterModelTable("Trial", "courses_trial"),
                migrations.RenameModel("Trial", "MilestoneTrial"),
            ]
        )
    ]
