"""The texts of this app's log lines."""

from arena.translation.phrases import declare_phrase

STAGE_UNATTENDED = declare_phrase("stage_unattended", "Let the stage reveal the results unattended.")
