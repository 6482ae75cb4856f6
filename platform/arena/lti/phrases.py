"""The texts of this app's log lines, and of the failures that it stores."""

from arena.translation.phrases import declare_phrase

COURSE_CONNECTED = declare_phrase("course_connected", "Connected the league to %(course)s in %(platform)s.")
COURSE_DISCONNECTED = declare_phrase("course_disconnected", "Disconnected the league from %(course)s.")
LIST_FOLLOWED = declare_phrase(
    "list_followed", "The class list followed %(course)s: %(added)s added, %(removed)s removed."
)
ROLE_FOLLOWED = declare_phrase("role_followed", "Their role followed the one that they have in %(course)s.")
STUDENTS_MATCHED = declare_phrase(
    "students_matched", "Matched the course's students to the class list: %(matched)s found, %(added)s added."
)
NOT_IN_THE_COURSE = declare_phrase("not_in_the_course", "Noted that they are not a student of %(course)s.")
MAY_BE_IN_THE_COURSE = declare_phrase(
    "may_be_in_the_course", "Noted that they may be a student of %(course)s."
)
GRADES_SENT_AGAIN = declare_phrase(
    "grades_sent_again", "Asked for every grade to be sent to %(course)s again."
)

PLATFORM_UNREACHABLE = declare_phrase("platform_unreachable", "%(host)s does not answer.")
PLATFORM_REFUSED = declare_phrase("platform_refused", "The platform answered %(status)s. %(words)s")
PLATFORM_GAVE_NO_ACCESS = declare_phrase(
    "platform_gave_no_access", "The platform does not let the site in. It answered %(status)s. %(words)s"
)
PLATFORM_MISUNDERSTOOD = declare_phrase(
    "platform_misunderstood", "The platform's answer is not what LTI prescribes: %(cause)s"
)
NOT_HTTPS = declare_phrase("platform_not_https", "%(url)s is not an https address.")
NO_GRADE_SERVICE = declare_phrase(
    "no_grade_service",
    "The platform has not offered its gradebook. Open the activity once. If this stays, its administrator "
    "must let the site manage grades.",
)
NO_MEMBERS_SERVICE = declare_phrase(
    "no_members_service",
    "The platform has not offered its list, so students are listed only as they open the activity.",
)
MAY_NOT_MAKE_COLUMNS = declare_phrase(
    "may_not_make_columns",
    "The platform's administrator has not let the site manage the gradebook's columns.",
)
LIST_IS_EMPTY = declare_phrase(
    "platform_list_is_empty", "The platform lists nobody, so the class list was kept."
)
LIST_IS_TOO_LONG = declare_phrase(
    "platform_list_is_too_long", "The course has more than %(most)s students, which is the limit."
)
