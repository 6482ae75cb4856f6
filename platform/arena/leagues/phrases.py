"""The texts of this app's log lines and notices."""

from arena.translation.phrases import declare_phrase

ASSISTANT_LINK_MADE = declare_phrase("assistant_link_made", "Made a link for an assistant.")
ASSISTANT_JOINED = declare_phrase("assistant_joined", "Joined as an assistant, by the link.")
INVITATION_RENEWED = declare_phrase("invitation_renewed", "Made a new invitation link.")
MADE_PLAYER = declare_phrase("made_player", "Made them a player.")
MADE_ASSISTANT = declare_phrase("made_assistant", "Made them an assistant.")
MADE_ORGANISER = declare_phrase("made_organiser", "Made them an organiser.")
MADE_OWNER = declare_phrase("made_owner", "Handed the league over to them.")
MEMBER_REMOVED = declare_phrase("member_removed", "Removed them from the league.")
LEAGUE_SETTINGS_CHANGED = declare_phrase(
    "league_settings_changed", "Changed the league's settings: %(changes)s."
)
LEAGUE_ARCHIVED = declare_phrase("league_archived", "Archived the league.")
LEAGUE_COPIED = declare_phrase("league_copied", "Made the league as a copy of %(name)s.")
LEAGUE_RESTORED = declare_phrase("league_restored", "Brought the league back from the archive.")
LEFT_OUT_OF_COPY = declare_phrase("left_out_of_copy", "Left out of the copy: %(names)s.")
DEADLINE_APPROACHING = declare_phrase("deadline_approaching", "The deadline is near: %(time)s.")
