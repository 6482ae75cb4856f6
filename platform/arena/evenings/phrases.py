"""The texts of this app's log lines, notices and events."""

from arena.translation.phrases import declare_phrase

SCHEDULED = declare_phrase("evening_scheduled", "Scheduled the evening %(name)s for %(time)s.")
EDITED = declare_phrase("evening_edited", "Changed the evening %(name)s of %(time)s.")
CANCELLED = declare_phrase("evening_cancelled", "Cancelled the evening %(name)s of %(time)s.")
RESTORED = declare_phrase("evening_restored", "Restored the evening %(name)s of %(time)s.")
CLOSED_EARLY = declare_phrase("evening_closed_early", "Closed the evening %(name)s before its time.")
STRUCK = declare_phrase("evening_result_struck", "Struck a result from the evening %(name)s.")
UNSTRUCK = declare_phrase("evening_result_restored", "Restored a result in the evening %(name)s.")
OPPONENT_REPLACED = declare_phrase(
    "evening_opponent_replaced",
    "The opponent's author has deleted their account, so %(bot)s plays in the evening %(name)s.",
)
OPPONENT_IS_OUT = declare_phrase(
    "evening_opponent_is_out", "%(old)s is retired or disqualified, so %(bot)s plays in the evening %(name)s."
)

FINISHED = declare_phrase("evening_finished", "The evening has closed. These did best against %(bot)s.")
CORRECTED = declare_phrase("evening_corrected", "The final result has been corrected.")
OWN_PLACE = declare_phrase(
    "evening_own_place",
    "It has closed, and your place is %(rank)s. The games can now be watched.",
)
CALLED_OFF = declare_phrase(
    "evening_called_off", "The organisers have cancelled it, and its results don't count."
)
OWN_RESULT_STRUCK = declare_phrase("evening_own_result_struck", "The organisers have struck your result.")
OWN_RESULT_RESTORED = declare_phrase(
    "evening_own_result_restored", "The organisers have restored your result."
)
