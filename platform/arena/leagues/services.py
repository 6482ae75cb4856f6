from arena.leagues.models import League
from tablic.rules import BASIC, CLASSIC

_DEFAULTS = (
    (BASIC, "Faces count 0, ten card points a round, and short moves may be challenged."),
    (CLASSIC, "As most people in Serbia play: faces count 12 to 14, and aces 1 or 11."),
)


def add_default_leagues() -> None:
    for rules, description in _DEFAULTS:
        facts = {"name": rules.name.title(), "description": description, "rules_json": rules.to_json()}
        League.objects.get_or_create(slug=rules.name, defaults=facts | {"is_default": True})
