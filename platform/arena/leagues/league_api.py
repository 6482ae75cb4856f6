"""The base of the API's views under leagues/SLUG/."""

from collections.abc import Callable
from typing import Any

from rest_framework import generics
from rest_framework.request import Request

from arena.accounts.authentication import viewer
from arena.accounts.models import User
from arena.leagues.access import staffed_league
from arena.leagues.models import League


class LeagueView(generics.GenericAPIView[Any]):
    filter_backends = ()
    find_league: Callable[[User | None, str], League] = staticmethod(staffed_league)
    """Finds the league and checks access to it. A method that needs more rights checks those itself."""
    league: League

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.league = self.find_league(viewer(request), kwargs["slug"])
