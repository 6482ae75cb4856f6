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
OVERRIDE_REMOVED = declare_phrase("override_removed", "Removed the override for %(name)s.")
OVERRIDE_SET = declare_phrase("override_set", "Set the points for %(name)s to %(points)s.")
GRADED_AGAIN = declare_phrase("graded_again", "Asked for %(name)s to be graded again.")
YOUR_DEADLINE_MOVED = declare_phrase("your_deadline_moved", "Your deadline is now %(time)s.")
DEALS_RELEASED = declare_phrase("deals_released", "Released the deals of %(name)s.")
MILESTONE_PASSED = declare_phrase("milestone_passed", "Passed. Points: %(points)s.")
DEADLINE_REMINDER = declare_phrase(
    "deadline_reminder", "It is due %(time)s, and you have not submitted a working bot yet."
)
MILESTONE_NOT_PASSED = declare_phrase("milestone_not_passed", "Not passed. The milestone's page says why.")
MILESTONE_SET = declare_phrase("milestone_set", "Set the milestone %(name)s, due %(time)s.")
MILESTONE_CHANGED = declare_phrase("milestone_changed", "Changed the milestone %(name)s: %(changes)s.")
YOUR_EXTENSION_HOLDS = declare_phrase(
    "your_extension_holds",
    "The class's deadline has moved, but your extension holds: your deadline is %(time)s.",
)
DEADLINE_MOVED = declare_phrase("deadline_moved", "The deadline is now %(time)s.")
MILESTONE_DELETED = declare_phrase("milestone_deleted", "Deleted the milestone %(name)s, with its grades.")
MARK_CHANGED = declare_phrase("mark_changed", "The mark for %(name)s went from %(before)s to %(after)s.")
MARK_COMMENT_CHANGED = declare_phrase("mark_comment_changed", "Changed the comment for %(name)s.")
MARKS_MERGED = declare_phrase(
    "marks_merged", "They had two marks for %(name)s: %(kept)s stays, and %(lost)s is discarded."
)
ABOUT_LISTED_STUDENT = declare_phrase("about_listed_student", "For %(student)s: %(what)s")
MARKS_PUBLISHED = declare_phrase("marks_published", "Published the marks for %(name)s.")
MARKS_HIDDEN = declare_phrase("marks_hidden", "Hid the marks for %(name)s from the students.")
YOUR_MARK_PUBLISHED = declare_phrase("your_mark_published", "Your mark has been published.")
YOUR_MARK_CHANGED = declare_phrase("your_mark_changed", "Your mark or its comment has changed.")
MARKS_COLUMN_CHANGED = declare_phrase(
    "marks_column_changed", "The column %(before)s is now %(name)s, with full marks of %(points)s."
)
