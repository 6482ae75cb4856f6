from typing import Any

from django.db import migrations


def move_notices(apps: Any, schema_editor: Any) -> None:
    notice = apps.get_model("leagues", "Notice")
    notice.objects.bulk_create(
        notice(
            league_id=old.tournament.league_id,
            title=old.tournament.name,
            path=f"/tournaments/{old.tournament_id}/",
            zone=old.tournament.zone,
            **{
                name: getattr(old, name)
                for name in ("user_id", "text", "created_at", "read", "lasting", "mail_at")
            },
        )
        for old in apps.get_model("tournaments", "Notice").objects.select_related("tournament").order_by("pk")
    )


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0004_plain_words"), ("leagues", "0003_owners")]

    operations = [migrations.RunPython(move_notices, migrations.RunPython.noop)]
