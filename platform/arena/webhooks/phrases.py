"""The texts of this app's log lines, notices and outcomes."""

from arena.translation.phrases import declare_phrase

WEBHOOK_ADDED = declare_phrase("webhook_added", "Added the webhook %(name)s.")
WEBHOOK_CHANGED = declare_phrase("webhook_changed", "Changed the webhook %(name)s.")
WEBHOOK_DELETED = declare_phrase("webhook_deleted", "Deleted the webhook %(name)s.")
WEBHOOK_DISABLED = declare_phrase("webhook_disabled", "The webhook %(name)s has been switched off. %(why)s")
TEST_MESSAGE = declare_phrase("webhook_test", "This is a test. The league's news will appear here.")

ANSWERED = declare_phrase("webhook_answered", "The receiver answered with status %(status)s.")
REDIRECTED = declare_phrase(
    "webhook_redirected", "The receiver answered with a redirect (%(status)s), which is never followed."
)
TIMED_OUT = declare_phrase("webhook_timed_out", "No answer came within %(seconds)s seconds.")
UNREACHABLE = declare_phrase("webhook_unreachable", "The receiver could not be reached.")
TLS_FAILED = declare_phrase(
    "webhook_tls_failed", "No secure connection could be made. Check its certificate."
)
PRIVATE_ADDRESS = declare_phrase("webhook_private_address", "The address leads into a private network.")
SERVER_FAILED = declare_phrase("webhook_server_failed", "This site failed to send it.")
NOT_SENT = declare_phrase("webhook_not_sent", "The webhook was switched off first.")
RETRACTED = declare_phrase("webhook_retracted", "It was taken back first.")
OUTDATED = declare_phrase("webhook_outdated", "It was no longer true.")
KEPT_FAILING = declare_phrase("webhook_kept_failing", "Its messages kept failing. %(last)s")
ADDRESS_GONE = declare_phrase("webhook_address_gone", "Its address no longer works. %(last)s")
ORGANISER_LEFT = declare_phrase("webhook_organiser_left", "Whoever added it has left this private league.")
