"""Gives each series the page of its next date, and ends the wait of applications that can't be answered."""

from typing import Any

from django.db import migrations

BLANK = {"text": "", "terms": "", "needs_approval": False, "logo": b"", "logo_hash": ""}


def fill_series_pages(apps: Any, schema_editor: Any) -> None:
    pages = apps.get_model("contests", "Page").objects

    def content_of(date: Any) -> dict[str, Any]:
        stored: dict[str, Any] = pages.filter(tournament=date).values(*BLANK).first() or BLANK
        return stored | {"logo": bytes(stored["logo"])}

    for series in apps.get_model("tournaments", "Series").objects.all():
        dates = series.tournaments.order_by("starts_at", "pk")
        shared = content_of(dates.filter(status="scheduled").first() or dates.last())
        if shared != BLANK:
            apps.get_model("contests", "SeriesPage").objects.create(series=series, **shared)
        for date in dates.filter(size=0):
            if own := sorted(name for name, value in content_of(date).items() if value != shared[name]):
                pages.update_or_create(
                    league_id=date.league_id, tournament=date, defaults={"own_fields": own}
                )


def close_applications(apps: Any, schema_editor: Any) -> None:
    waiting = apps.get_model("contests", "Application").objects.filter(state="waiting", bot__isnull=False)
    waiting.exclude(page__tournament__status="scheduled").update(state="unanswered")


class Migration(migrations.Migration):
    dependencies = [("contests", "0002_series_hold_their_settings"), ("tournaments", "0012_seasons_are_rows")]

    operations = [migrations.RunPython(fill_series_pages), migrations.RunPython(close_applications)]
