from typing import Any

from django.db import migrations, models

import arena.accounts.models


def fold_names(apps: Any, schema_editor: Any) -> None:
    """Of accounts that differ only in case, the oldest gets the name. The others keep their own spelling."""
    users, taken = apps.get_model("accounts", "User").objects, set()
    for pk, name in users.order_by("pk").values_list("pk", "username"):
        if (folded := arena.accounts.models.folded(name)) not in taken:
            taken.add(folded)
            users.filter(pk=pk).update(folded_name=folded)


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_attempts"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="user",
            options={"verbose_name": "user", "verbose_name_plural": "users"},
        ),
        migrations.AlterModelManagers(
            name="user",
            managers=[
                ("objects", arena.accounts.models.Users()),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="user",
            name="one_user_for_a_name",
        ),
        migrations.AddField(
            model_name="user",
            name="folded_name",
            field=models.TextField(
                editable=False,
                help_text="Null if an older account folded to the same.",
                null=True,
                unique=True,
            ),
        ),
        migrations.RunPython(fold_names, migrations.RunPython.noop),
    ]
