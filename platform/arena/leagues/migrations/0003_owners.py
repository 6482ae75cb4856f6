from typing import Any

from django.db import migrations


def name_owners(apps: Any, schema_editor: Any) -> None:
    """Gives each league to the organiser who has been in it longest, who is nearly always its maker."""
    memberships = apps.get_model("leagues", "Membership").objects
    organisers = memberships.filter(is_organiser=True, league__is_default=False).order_by("-pk")
    first_by_league = dict(organisers.values_list("league", "pk"))
    memberships.filter(pk__in=first_by_league.values()).update(is_owner=True)


class Migration(migrations.Migration):
    dependencies = [("leagues", "0002_staff_and_notices")]

    operations = [migrations.RunPython(name_owners, migrations.RunPython.noop)]
