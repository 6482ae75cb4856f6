"""How a bot loses a game without being outplayed."""

from typing import Literal

from tablic.messages import CodedError

FaultKind = Literal["timeout", "memory", "output", "illegal", "crash"]


class Fault(CodedError):
    """A bot's failure. `request` and `answer` show its hand, so they stay out of the record."""

    def __init__(self, seat: int, kind: FaultKind, message: str, request: str, answer: str) -> None:
        super().__init__(seat, kind, message, request, answer)
        self.seat = seat
        self.kind = kind
        self.message = message
        self.request = request
        self.answer = answer
        self.advice = ""
        """The limit that it met, or how to mend it. It may tell times, so it stays out of the record too."""

    def __str__(self) -> str:
        return self.message

    @property
    def text(self) -> str:
        return self.message

    def to_json(self) -> dict[str, object]:
        return {"seat": self.seat, "kind": self.kind, "message": str(self.message)}
