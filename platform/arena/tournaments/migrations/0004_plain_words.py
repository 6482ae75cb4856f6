from django.db import migrations, models

import arena.tournaments.models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0003_earlier_tournaments")]

    operations = [
        migrations.RemoveConstraint("entry", "one_entry_for_a_seed"),
        migrations.RenameField("entry", "seed", "seeding_rank"),
        migrations.RenameField("tournament", "rounds_drawn", "rounds_paired"),
        migrations.AlterModelOptions(
            name="entry",
            options={"ordering": ["seeding_rank", "id"], "verbose_name_plural": "entries"},
        ),
        migrations.AlterField(
            model_name="entry",
            name="left_after",
            field=models.PositiveSmallIntegerField(
                help_text="The tournament's `times_paired` when it was withdrawn or disqualified.", null=True
            ),
        ),
        migrations.AlterField(
            model_name="fixture",
            name="entrants",
            field=models.JSONField(help_text="Their seeding ranks, in the order of the match's bots."),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="format",
            field=models.CharField(choices=arena.tournaments.models.format_choices, max_length=20),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="knockout_order",
            field=models.JSONField(help_text="The knockout's entrants, in its own seeding.", null=True),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(
                fields=("tournament", "seeding_rank"), name="one_entry_for_a_seeding_rank"
            ),
        ),
    ]
