"""A stored match as one person may see it in the viewer."""

from typing import Any

from django.utils.translation import npgettext, pgettext

from arena.accounts.models import User
from arena.bots.access import can_see_private_details
from arena.matches.files import log_entries_of_game, record_of_game
from arena.matches.logs import LogEntry
from arena.matches.models import Match
from arena.storage.reading import DamagedFile
from arena.translation.coded_messages import translated
from tablic.records.read import checked_record
from tablic.records.replay import Replay
from tablic.records.requests import is_timed, requests_sent
from tablic.viewer.frames import Frame
from tablic.viewer.script import add_values, game_frames
from tablic.viewer.words import Words, viewer_words


def site_words() -> Words:
    return viewer_words(pgettext, npgettext)


class ShownGame:
    """What a replay shows one person. A bot's times, logs, values and requests are private details."""

    def __init__(self, match: Match, number: int, user: User | None) -> None:
        self._index = number - 1
        record = record_of_game(match, self._index, user)
        self._game, self._replay = record["games"][0], Replay(checked_record(record))
        self.log_problem = ""
        self._with_details = [
            each for each in match.participants.all() if can_see_private_details(user, each.version.bot)
        ]
        positions = {each.position for each in self._with_details}
        self.seats = [seat for seat, bot in enumerate(self._game["seats"]) if bot in positions]

    def frames(self) -> list[Frame]:
        frames, logs = game_frames(self._replay, 0, self.seats), self._logs()
        starts = [seat for seat in self.seats if _part(logs.get(seat), 0)]
        frames[0]["asked"] = [{"seat": seat, "request": 0} for seat in starts]
        for frame in frames:
            for asked in frame.get("asked", ()):
                asked["log"] = _part(logs.get(asked["seat"]), asked["request"])
        for seat, logged in logs.items():
            add_values(frames, seat, logged.get("values", ()))
        if fault := self._game["fault"]:
            entry = logs.get(fault["seat"])
            frames[-1]["message"] = translated(entry.get("fault_message"), entry["fault"]) if entry else ""
        return frames

    def requests(self) -> dict[int, list[str]]:
        if not is_timed(self._game):
            return {}
        sent: dict[int, Any] = {seat: requests_sent(self._replay, 0, seat) for seat in self.seats}
        for seat, entry in self._logs().items():
            if entry["fault_request"] and len(sent[seat]) <= self._game["usage"][seat]["decisions"]:
                sent[seat].append(entry["fault_request"])  # it came after what the record holds
        return sent

    def _logs(self) -> dict[int, LogEntry]:
        entries = []
        for participant in self._with_details:
            try:
                entries += log_entries_of_game(participant, self._index)
            except DamagedFile as damage:
                self.log_problem = str(damage)
        return {entry["seat"]: entry for entry in entries}


def _part(entry: LogEntry | None, request: int) -> str:
    return entry["parts"][request].strip("\n") if entry and request < len(entry["parts"]) else ""
