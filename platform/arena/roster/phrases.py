"""The texts of this app's log lines and notices."""

from arena.translation.phrases import declare_phrase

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
AN_ERASED_STUDENT = declare_phrase("an_erased_student", "(an erased student)")
STUDENT_REJOINED = declare_phrase(
    "student_rejoined", "Joined again with a new account, which takes over the grades of the deleted one."
)
STUDENT_DROPPED = declare_phrase("student_dropped", "Removed a row from the class list.")
STUDENT_RESTORED = declare_phrase("student_restored", "Put a student back on the class list.")
