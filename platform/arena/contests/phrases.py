"""The texts of this app's log lines and notices."""

from arena.translation.phrases import declare_phrase

APPLICATIONS_WAITING = declare_phrase("applications_waiting", "Applications are waiting for an answer.")
YOUR_APPLICATION_APPROVED = declare_phrase("your_application_approved", "Your application has been approved.")
APPLICATION_APPROVED = declare_phrase("application_approved", "Approved their application to %(name)s.")
YOUR_APPLICATION_DECLINED = declare_phrase(
    "your_application_declined", "Your application has been declined. %(reason)s"
)
APPLICATION_DECLINED = declare_phrase("application_declined", "Declined their application to %(name)s.")
ANNOUNCED = declare_phrase("announced", "Announced: %(title)s")
ANNOUNCEMENT_DELETED = declare_phrase("announcement_deleted", "Deleted the announcement: %(title)s")
ANNOUNCEMENT = declare_phrase("announcement", "Announcement: %(title)s")
PAGE_CHANGED = declare_phrase("page_changed", "Changed the page of %(name)s.")
