"""The texts of this app's notices and events."""

from arena.translation.phrases import declare_phrase

RATING_FIRM = declare_phrase(
    "rating_firm", "The rating of version %(number)s is firm: %(elo)s ± %(margin)s. %(verdict)s"
)
BETTER = declare_phrase("version_better", "It is better than version %(number)s, by about %(gap)s.")
WORSE = declare_phrase("version_worse", "It is worse than version %(number)s, by about %(gap)s.")
NO_CLEAR_CHANGE = declare_phrase(
    "version_no_clear_change", "It is not clearly better or worse than version %(number)s, which has %(elo)s."
)
FIRST_FIRM_VERSION = declare_phrase("first_firm_version", "Later versions will be compared with it.")
OVERTAKEN = declare_phrase(
    "overtaken",
    "%(rival)s has overtaken it, with %(theirs)s to its %(elo)s. See your games against that bot.",
)
YOU_LEAD = declare_phrase("you_lead", "It has taken the lead in %(league)s.")
FIRM_AND_LEADING = declare_phrase("firm_and_leading", "%(firm)s %(lead)s")
NEW_LEADER = declare_phrase("new_leader", "%(bot)s has taken the lead.")
