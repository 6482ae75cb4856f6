"""Gives each earlier closing run its row here, and its sheet's members and bots.

Earlier runs kept no teams or members, so today's are the best that is known. The results are stored when the
site next looks at the run.
"""

from typing import Any

from django.db import migrations


def fill_runs(apps: Any, schema_editor: Any) -> None:
    run_model, grade_model = apps.get_model("courses", "ClosingRun"), apps.get_model("courses", "Grade")
    seats = apps.get_model("matches", "Participant").objects.order_by()
    for batch in apps.get_model("matches", "Batch").objects.all():
        entrants = list(batch.entrants.select_related("bot").order_by("bot"))
        house = seats.filter(match__batch=batch, bot__owner=None).values_list("version", flat=True).distinct()
        run = run_model.objects.create(
            batch=batch,
            league_id=batch.league_id,
            entrants=[version.pk for version in entrants],
            house=list(house),
            games_each=batch.games_each,
            cancelled=batch.cancelled,
            created_at=batch.created_at,
        )
        rows = [
            grade_model(
                run=run, member_id=person, bot=version.bot, bot_name=version.bot.name, version=version
            )
            for version in entrants
            for person in (version.bot.owner_id, *version.bot.teammates.values_list("pk", flat=True))
        ]
        others = batch.league.memberships.filter(is_organiser=False)
        for member in others.exclude(user__in=[row.member_id for row in rows]):
            rows.append(grade_model(run=run, member_id=member.user_id, **_why_not_in_it(batch, member.user)))
        grade_model.objects.bulk_create(rows)


def _why_not_in_it(batch: Any, user: Any) -> Any:
    bots = [*user.bots.filter(league=batch.league_id), *user.team_bots.filter(league=batch.league_id)]
    causes: dict[str, Any] = {
        "disqualified": lambda bot: bot.disqualified,
        "rejected": lambda bot: (
            not bot.versions.filter(status="ready", created_at__lt=batch.created_at).exists()
        ),
        "retired": lambda bot: bot.retired,
    }
    for note, is_cause in causes.items():
        for bot in bots:
            if bot.created_at < batch.created_at and is_cause(bot):
                return {"bot": bot, "bot_name": bot.name, "note": note}
    return {"note": "no bot"}


class Migration(migrations.Migration):
    dependencies = [("courses", "0001_initial")]
    run_before = [("matches", "0007_plain_batches")]

    operations = [migrations.RunPython(fill_runs)]
