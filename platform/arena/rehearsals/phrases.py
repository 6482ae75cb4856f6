"""The texts of this app's log lines."""

from arena.translation.phrases import declare_phrase

REHEARSAL_MOVED = declare_phrase("rehearsal_moved", "Moved the rehearsal past a deadline of %(name)s.")
