"""The texts of this app's log lines and notices."""

from arena.translation.phrases import declare_phrase

BASE_FILE_REMOVED = declare_phrase("base_file_removed", "Removed the base file %(name)s.")
BASE_FILE_ADDED = declare_phrase("base_file_added", "Added the base file %(name)s.")
