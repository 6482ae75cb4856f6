"""The texts of this app's log lines and notices."""

from arena.translation.phrases import declare_phrase

CLOSING_RUN_STARTED = declare_phrase("closing_run_started", "Started closing run %(number)s.")
CLOSING_RUN_CANCELLED = declare_phrase("closing_run_cancelled", "Cancelled closing run %(number)s.")
STUDENT_DELETED_ACCOUNT = declare_phrase(
    "student_deleted_account", "%(name)s has deleted their account. Their grades stay on the class list."
)
UNLISTED_PLAYER_DELETED_ACCOUNT = declare_phrase(
    "unlisted_player_deleted_account",
    "Deleted their account. They were not on the class list, so they leave the gradebook.",
)
COLUMN_ADDED = declare_phrase("column_added", "Added %(name)s to the gradebook.")
COLUMN_REMOVED = declare_phrase("column_removed", "Removed %(name)s from the gradebook.")
DELETED_WITH_POINTS = declare_phrase("deleted_with_points", "It was deleted, with its points.")
POINTS_CHANGED = declare_phrase(
    "points_changed", "The points for %(name)s went from %(before)s to %(after)s."
)
EXTENSION_SET = declare_phrase("extension_set", "Set their deadline for %(name)s to %(time)s.")
OVERRIDE_REMOVED = declare_phrase("override_removed", "Took back the override for %(name)s.")
OVERRIDE_SET = declare_phrase("override_set", "Set the points for %(name)s to %(points)s.")
GRADED_AGAIN = declare_phrase("graded_again", "Had %(name)s graded again.")
YOUR_DEADLINE_MOVED = declare_phrase("your_deadline_moved", "Your deadline is now %(time)s.")
DEALS_RELEASED = declare_phrase("deals_released", "Released the deals of %(name)s.")
MILESTONE_PASSED = declare_phrase("milestone_passed", "Passed. Points: %(points)s.")
DEADLINE_REMINDER = declare_phrase("deadline_reminder", "It is due %(time)s, and you have no working bot in.")
MILESTONE_NOT_PASSED = declare_phrase("milestone_not_passed", "Not passed. Its page says why.")
MILESTONE_SET = declare_phrase("milestone_set", "Set the milestone %(name)s, due %(time)s.")
MILESTONE_CHANGED = declare_phrase("milestone_changed", "Changed the milestone %(name)s: %(changes)s.")
YOUR_EXTENSION_HOLDS = declare_phrase(
    "your_extension_holds",
    "The class's deadline has moved, but your extension holds: your deadline is %(time)s.",
)
DEADLINE_MOVED = declare_phrase("deadline_moved", "The deadline is now %(time)s.")
MILESTONE_DELETED = declare_phrase("milestone_deleted", "Deleted the milestone %(name)s, with its grades.")
CLOSED_TO_CLASS_LIST = declare_phrase("closed_to_class_list", "Closed the league to all but its class list.")
OPENED_TO_INVITED = declare_phrase(
    "opened_to_invited", "Opened the league to anyone with its invitation link."
)
CLASS_LIST_IMPORTED = declare_phrase(
    "class_list_imported",
    "Imported the class list: %(added)s added, %(changed)s changed, %(removed)s removed.",
)
PERSONAL_LINKS_MAILED = declare_phrase("personal_links_mailed", "Mailed personal links: %(count)s.")
PERSONAL_LINK_RENEWED = declare_phrase(
    "personal_link_renewed", "Made a new personal link for a row of the class list."
)
STUDENT_ERASED = declare_phrase("student_erased", "Erased a student who was off the class list.")
STUDENT_REJOINED = declare_phrase(
    "student_rejoined", "Joined again with a new account, which takes over the grades of the deleted one."
)
STUDENT_DROPPED = declare_phrase("student_dropped", "Removed a row from the class list.")
STUDENT_RESTORED = declare_phrase("student_restored", "Put a student back on the class list.")
BASE_FILE_REMOVED = declare_phrase("base_file_removed", "Removed the base file %(name)s.")
BASE_FILE_ADDED = declare_phrase("base_file_added", "Added the base file %(name)s.")
LEAGUE_ARCHIVED = declare_phrase("league_archived", "Archived the league.")
LEAGUE_COPIED = declare_phrase("league_copied", "Made the league as a copy of %(name)s.")
LEAGUE_RESTORED = declare_phrase("league_restored", "Brought the league back from the archive.")
LEFT_OUT_OF_COPY = declare_phrase("left_out_of_copy", "Left out of the copy: %(names)s.")
