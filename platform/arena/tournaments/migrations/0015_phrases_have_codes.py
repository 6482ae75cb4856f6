"""Moves the tournaments' logs into the league's, and gives every stored text its code."""

from typing import Any

from django.db import migrations

CODES = {
    "Made a new invitation link.": "invitation_renewed",
    "Made them a player.": "made_player",
    "Made them an assistant.": "made_assistant",
    "Made them an organiser.": "made_organiser",
    "Handed the league over to them.": "made_owner",
    "Removed them from the league.": "member_removed",
    "Changed the league's settings: %(changes)s.": "league_settings_changed",
    "%(bot)s plays with version %(number)s, received %(time)s, SHA-256 %(hash)s.": "receipt",
    "Disqualified the bot %(bot)s.": "bot_disqualified",
    "Reinstated the bot %(bot)s.": "bot_reinstated",
    "Made %(bot)s a reference bot.": "made_reference_bot",
    "Made %(bot)s an ordinary bot.": "made_ordinary_bot",
    "The machine failed to play %(count)s match. An organiser must rerun or award it.": "matches_failed",
    "No worker has answered for ten minutes. Whoever runs the site must start one.": "no_worker",
    "For ten minutes, no worker has had the language or the sandbox that a match needs.": "no_suitable_worker",
    "The start has waited over ten minutes for an upload to be checked.": "start_waits_for_check",
    "It is blocked. %(why)s": "tournament_blocked",
    "It is over. %(bot)s is in place %(rank)s of %(field)s.": "final_place",
    "All matches are decided.": "all_matches_decided",
    "Cancelled. %(why)s": "tournament_cancelled",
    "%(bot)s is disqualified from the whole league.": "disqualified_from_league",
    "%(bot)s is left out: no version from before the deadline passed its check.": "left_out_without_version",
    "Too few bots could play: %(field)s of the %(least)s needed.": "too_few_entrants",
    "%(bot)s is left out: it is retired or disqualified.": "left_out_as_inactive",
    "Started, with a field of %(field)s.": "tournament_started",
    "The field is small, so the rounds are cut from %(asked)s to %(left)s.": "rounds_cut",
    "The field is small, so everyone goes on to the playoff.": "all_reach_playoff",
    "It has started. %(receipt)s": "started_with_your_bot",
    "Paused.": "tournament_paused",
    "Resumed.": "tournament_resumed",
    "An organiser called it off.": "called_off",
    "%(bot)s has been disqualified.": "entry_disqualified",
    "Ran match %(match)s again.": "match_rerun",
    "Awarded the match %(bots)s to %(bot)s.": "match_awarded",
    "Declared the match %(bots)s a draw.": "match_declared_draw",
    "Brought the start forward to now.": "started_early",
    "%(bot)s has been withdrawn, as its owner was removed from the league.": "withdrawn_with_member",
    "Set the points of the series %(name)s to %(points)s.": "series_points_set",
    "Started a new season of the series %(name)s.": "season_started",
    "Ended the series %(name)s.": "series_ended",
    "The start is now %(start)s.": "start_moved",
    "Entered %(bot)s.": "bot_entered",
    "The deadline for %(bot)s is now %(time)s.": "entry_deadline_moved",
    "%(bot)s has been withdrawn.": "entry_withdrawn",
    "The start is now %(start)s, and the deadline %(deadline)s.": "start_and_deadline_moved",
    "Changed the settings.": "tournament_settings_changed",
    "Scheduled for %(time)s.": "tournament_scheduled",
    "Revealed all results.": "all_revealed",
    "Revealed round %(number)s.": "round_revealed",
    "Scheduled as the next of its series.": "date_scheduled",
    "The clocks skip its usual hour that day, so it starts %(time)s.": "hour_skipped",
    "Its series has ended.": "its_series_ended",
    "Cancelled. %(why)s The next date is %(time)s.": "date_skipped",
    "Applications are waiting for an answer.": "applications_waiting",
    "Your application has been approved.": "your_application_approved",
    "Approved their application to %(name)s.": "application_approved",
    "Your application has been declined. %(reason)s": "your_application_declined",
    "Declined their application to %(name)s.": "application_declined",
    "Announced: %(title)s": "announced",
    "Deleted the announcement: %(title)s": "announcement_deleted",
    "Announcement: %(title)s": "announcement",
    "Changed the page of %(name)s.": "page_changed",
    "Started closing run %(number)s.": "closing_run_started",
    "Cancelled closing run %(number)s.": "closing_run_cancelled",
    "Added %(name)s to the gradebook.": "column_added",
    "Removed %(name)s from the gradebook.": "column_removed",
    "It was deleted, with its points.": "deleted_with_points",
    "The points for %(name)s went from %(before)s to %(after)s.": "points_changed",
    "Set their deadline for %(name)s to %(time)s.": "extension_set",
    "Took back the override for %(name)s.": "override_removed",
    "Set the points for %(name)s to %(points)s.": "override_set",
    "Had %(name)s graded again.": "graded_again",
    "Your deadline is now %(time)s.": "your_deadline_moved",
    "Released the deals of %(name)s.": "deals_released",
    "Passed. Points: %(points)s.": "milestone_passed",
    "It is due %(time)s, and you have no working bot in.": "deadline_reminder",
    "Not passed. Its page says why.": "milestone_not_passed",
    "Set the milestone %(name)s, due %(time)s.": "milestone_set",
    "Changed the milestone %(name)s: %(changes)s.": "milestone_changed",
    "The deadline is now %(time)s.": "deadline_moved",
    "Deleted the milestone %(name)s, with its grades.": "milestone_deleted",
    "Closed the league to all but its class list.": "closed_to_class_list",
    "Opened the league to anyone with its invitation link.": "opened_to_invited",
    "Imported the class list: %(added)s added, %(changed)s changed, %(removed)s removed.": "class_list_imported",
    "Mailed personal links: %(count)s.": "personal_links_mailed",
    "Made a new personal link for a row of the class list.": "personal_link_renewed",
    "Removed a row from the class list.": "student_dropped",
    "Removed the base file %(name)s.": "base_file_removed",
    "Added the base file %(name)s.": "base_file_added",
    "Archived the league.": "league_archived",
    "Made the league as a copy of %(name)s.": "league_copied",
    "Brought the league back from the archive.": "league_restored",
}
"""Each English text that a release stored."""


def coded(stored: Any) -> Any:
    if not isinstance(stored, dict) or "text" not in stored:
        return stored
    parameters = {name: coded(value) for name, value in stored["values"].items()}
    if "in_mail" in stored:
        parameters["in_mail"] = stored["in_mail"]
    if stored["text"] not in CODES:
        return {"code": "plain_text", "parameters": {"text": in_english(stored)}}
    return {"code": CODES[stored["text"]], "parameters": parameters}


def in_english(stored: Any) -> str:
    if not isinstance(stored, dict) or "moment" in stored:
        return str(stored["moment"] if isinstance(stored, dict) else stored)
    return str(stored["text"] % {name: in_english(value) for name, value in stored["values"].items()})


def convert(apps: Any, schema_editor: Any) -> None:
    LogLine = apps.get_model("leagues", "LogLine")
    events = apps.get_model("tournaments", "Event").objects.select_related("tournament", "bot").order_by("pk")
    lines = [
        LogLine(
            league_id=event.tournament.league_id,
            page=f"/tournaments/{event.tournament_id}/",
            round=event.round,
            at=event.at,
            by_id=event.by_id,
            text=event.text,
            about_id=event.bot and event.bot.owner_id,
            link=f"/bots/{event.bot_id}/" if event.bot_id else "",
        )
        for event in events
    ]
    LogLine.objects.bulk_create(lines, 500)
    for app, model, field in [
        ("leagues", "LogLine", "text"),
        ("leagues", "Notice", "text"),
        ("tournaments", "Tournament", "why_cancelled"),
    ]:
        table = apps.get_model(app, model).objects
        rows = list(table.filter(**{f"{field}__isnull": False}).only(field))
        for row in rows:
            setattr(row, field, coded(getattr(row, field)))
        table.bulk_update(rows, [field], 200)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0014_earlier_batches"), ("leagues", "0005_one_log")]

    operations = [migrations.RunPython(convert)]
