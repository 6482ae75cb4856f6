"""The texts of this app's log lines and notices."""

from arena.translation.phrases import declare_counted_phrase, declare_phrase

MATCHES_FAILED = declare_counted_phrase(
    "matches_failed",
    "The machine failed to play %(count)s match. An organiser must rerun or award it.",
    "The machine failed to play %(count)s matches. An organiser must rerun or award them.",
)
NO_WORKER = declare_phrase(
    "no_worker", "No worker has answered for ten minutes. Whoever runs the site must start one."
)
NO_SUITABLE_WORKER = declare_phrase(
    "no_suitable_worker", "For ten minutes, no worker has had the language or the sandbox that a match needs."
)
START_WAITS_FOR_CHECK = declare_phrase(
    "start_waits_for_check", "The start has waited over ten minutes for an upload to be checked."
)
TOURNAMENT_BLOCKED = declare_phrase("tournament_blocked", "It is blocked. %(why)s")
FINAL_PLACE = declare_phrase("final_place", "It is over. %(bot)s is in place %(rank)s of %(field)s.")
DATE_RESTORED = declare_phrase("date_restored", "It takes place after all.")
ALL_MATCHES_DECIDED = declare_phrase("all_matches_decided", "All matches are decided.")
TOURNAMENT_CANCELLED = declare_phrase("tournament_cancelled", "Cancelled. %(why)s")
DISQUALIFIED_FROM_LEAGUE = declare_phrase(
    "disqualified_from_league", "%(bot)s is disqualified from the whole league."
)
PLAYOFF_REDRAWN = declare_phrase("playoff_redrawn", "The playoff is drawn again, as its field has changed.")
LEFT_OUT_WITHOUT_VERSION = declare_phrase(
    "left_out_without_version", "%(bot)s is left out: no version from before the deadline passed its check."
)
TOO_FEW_ENTRANTS = declare_phrase(
    "too_few_entrants", "Too few bots could play: %(field)s of the %(least)s needed."
)
LEFT_OUT_AS_INACTIVE = declare_phrase(
    "left_out_as_inactive", "%(bot)s is left out: it is retired or disqualified."
)
TOURNAMENT_STARTED = declare_phrase("tournament_started", "Started, with a field of %(field)s.")
ROUNDS_CUT = declare_phrase(
    "rounds_cut", "The field is small, so the rounds are cut from %(asked)s to %(left)s."
)
ALL_REACH_PLAYOFF = declare_phrase(
    "all_reach_playoff", "The field is small, so everyone goes on to the playoff."
)
STARTED_WITH_YOUR_BOT = declare_phrase("started_with_your_bot", "It has started. %(receipt)s")
STARTED_WITHOUT_APPLICANT = declare_phrase(
    "started_without_applicant", "It has started without %(bot)s, whose application was not answered."
)
TOURNAMENT_PAUSED = declare_phrase("tournament_paused", "Paused.")
TOURNAMENT_RESUMED = declare_phrase("tournament_resumed", "Resumed.")
CALLED_OFF = declare_phrase("called_off", "An organiser called it off.")
ENTRY_DISQUALIFIED = declare_phrase("entry_disqualified", "%(bot)s has been disqualified.")
MATCH_RERUN = declare_phrase("match_rerun", "Ran match %(match)s again.")
MATCH_AWARDED = declare_phrase("match_awarded", "Awarded the match %(bots)s to %(bot)s.")
MATCH_DECLARED_DRAW = declare_phrase("match_declared_draw", "Declared the match %(bots)s a draw.")
STARTED_EARLY = declare_phrase("started_early", "Brought the start forward to now.")
WITHDRAWN_WITH_MEMBER = declare_phrase(
    "withdrawn_with_member", "%(bot)s has been withdrawn, as its owner was removed from the league."
)
START_MOVED = declare_phrase("start_moved", "The start is now %(start)s.")
BOT_ENTERED = declare_phrase("bot_entered", "Entered %(bot)s.")
ABOUT_A_DATE = declare_phrase("about_a_date", "%(date)s, in %(league)s. %(text)s")
ENTRY_DEADLINE_MOVED = declare_phrase("entry_deadline_moved", "The deadline for %(bot)s is now %(time)s.")
ENTRY_WITHDRAWN = declare_phrase("entry_withdrawn", "%(bot)s has been withdrawn.")
START_AND_DEADLINE_MOVED = declare_phrase(
    "start_and_deadline_moved", "The start is now %(start)s, and the deadline %(deadline)s."
)
TOURNAMENT_SETTINGS_CHANGED = declare_phrase("tournament_settings_changed", "Changed the settings.")
TOURNAMENT_SCHEDULED = declare_phrase("tournament_scheduled", "Scheduled for %(time)s.")
ALL_REVEALED = declare_phrase("all_revealed", "Revealed all results.")
ROUND_REVEALED = declare_phrase("round_revealed", "Revealed round %(number)s.")
DATE_SCHEDULED = declare_phrase("date_scheduled", "Scheduled as the next of its series.")
HOUR_SKIPPED = declare_phrase(
    "hour_skipped", "The clocks skip its usual hour that day, so it starts %(time)s."
)
ITS_SERIES_ENDED = declare_phrase("its_series_ended", "Its series has ended.")
LATER_DATE_SKIPPED = declare_phrase(
    "later_date_skipped", "Cancelled. %(why)s The next date is %(time)s; earlier dates stay."
)
DATE_SKIPPED = declare_phrase("date_skipped", "Cancelled. %(why)s The next date is %(time)s.")
BEST_IN_CATEGORY = declare_phrase("best_in_category", "%(bot)s is the best in the category %(category)s.")
MADE_GUEST = declare_phrase("made_guest", "%(bot)s plays as a guest, outside the competition.")
MADE_COMPETITOR = declare_phrase("made_competitor", "%(bot)s is no longer a guest.")
CATEGORIES_SET = declare_phrase("categories_set", "Set the categories of %(bot)s: %(names)s.")
CATEGORIES_CLEARED = declare_phrase("categories_cleared", "%(bot)s is in no category now.")
SEEDED_BY_HAND = declare_phrase("seeded_by_hand", "Changed the seeding by hand.")
ROUND_OVER = declare_phrase("tournament_round_over", "Round %(number)s is over.")
MATCH_WON = declare_phrase("match_won", "%(winner)s beats %(loser)s, %(wins)s–%(losses)s.")
WALKOVER = declare_phrase("walkover", "%(winner)s goes on without playing %(loser)s.")
MORE_MATCHES = declare_phrase("more_matches", "Other matches: %(number)s.")
FINAL_RESULT = declare_phrase("final_result", "It is over. This is the final result.")
RESULT_CORRECTED = declare_phrase("result_corrected", "The final result has been corrected.")
