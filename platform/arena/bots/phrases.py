"""The texts of this app's log lines and notices."""

from arena.translation.phrases import declare_phrase

RECEIPT = declare_phrase(
    "receipt", "%(bot)s plays with version %(number)s, received %(time)s, SHA-256 %(hash)s."
)
BOT_DISQUALIFIED = declare_phrase("bot_disqualified", "Disqualified the bot %(bot)s.")
BOT_REINSTATED = declare_phrase("bot_reinstated", "Reinstated the bot %(bot)s.")
MADE_REFERENCE_BOT = declare_phrase("made_reference_bot", "Made %(bot)s a reference bot.")
MADE_ORDINARY_BOT = declare_phrase("made_ordinary_bot", "Made %(bot)s an ordinary bot.")
