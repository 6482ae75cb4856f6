import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("matches", "0005_coded_messages")]

    operations = [
        migrations.RemoveConstraint("headtohead", "one_total_for_a_pair"),
        migrations.RemoveConstraint("headtohead", "one_total_for_a_pair_in_a_run"),
        migrations.RenameModel("ClosingRun", "Batch"),
        migrations.RenameField("match", "closing_run", "batch"),
        migrations.RenameField("headtohead", "closing_run", "batch"),
        migrations.AddConstraint(
            "headtohead",
            models.UniqueConstraint(
                condition=models.Q(batch=None), fields=("first", "second"), name="one_total_for_a_pair"
            ),
        ),
        migrations.AddConstraint(
            "headtohead",
            models.UniqueConstraint(
                fields=("first", "second", "batch"), name="one_total_for_a_pair_in_a_batch"
            ),
        ),
        migrations.AlterModelOptions("batch", {"verbose_name_plural": "batches"}),
        migrations.AlterField(
            "batch",
            "league",
            models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="leagues.league"
            ),
        ),
    ]
