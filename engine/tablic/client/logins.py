"""The tokens that `tablic login` keeps, in a file that only their owner can read."""

import json
import os
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

import platformdirs

from bots_sandbox.limits import MIB
from tablic.client.addresses import site_address
from tablic.client.errors import SiteError
from tablic.files import BadFile, read_text


class Login(NamedTuple):
    address: str
    token: str


def logins_path() -> Path:
    return platformdirs.user_config_path("tablic", appauthor=False) / "logins.json"


def find_login(typed: str | None, *, or_visitor: bool = False) -> Login:
    """Finds the login for the site named, or else the last one logged in to.

    A token goes only to the site that it is for. With `or_visitor`, a site that has none gets none.
    """
    default, token = os.environ.get("TABLIC_SITE"), os.environ.get("TABLIC_TOKEN")
    address = site_address(named) if (named := typed or default) else None
    if token and not default:
        raise SiteError("TABLIC_TOKEN is set, so set TABLIC_SITE to the site that it is for.")
    if token and default and address == site_address(default):
        return Login(site_address(default), tidy_token(token))
    tokens = _read()
    address = address or next(reversed(tokens), None)
    if address and address not in tokens and or_visitor:
        return Login(address, "")
    if address is None or address not in tokens:
        raise SiteError(f"You are not logged in. Run: tablic login {address or 'URL'}")
    return Login(address, tidy_token(tokens[address]))


def keep_login(login: Login) -> None:
    tokens = _read()
    tokens.pop(login.address, None)
    _write(tokens | {login.address: login.token})


def forget_login(typed: str | None) -> str:
    tokens = _read()
    address = site_address(typed) if typed else next(reversed(tokens), None)
    if address is None or tokens.pop(address, None) is None:
        raise SiteError(f"You are not logged in to {address or 'any site'}.")
    _write(tokens)
    return address


def tidy_token(pasted: str) -> str:
    """Strips the quotes, the byte-order mark or the rest of the header that a token was copied with."""
    words = pasted.replace("\ufeff", " ").split()
    token = words[-1].strip("\"'`") if words else ""
    if not re.fullmatch(r"[!-~]{1,500}", token):
        raise SiteError("That is not a token. Make one on your account page, and paste all of it.")
    return token


def _read() -> dict[str, str]:
    """Reads the saved logins, by address, the latest last."""
    path = logins_path()
    if not os.path.exists(path):
        return {}
    try:
        tokens = json.loads(read_text(path, MIB))
    except BadFile as error:
        raise SiteError(f"{path} {error}. Remove it, and log in again.") from None
    except (ValueError, RecursionError):
        tokens = None
    if not isinstance(tokens, dict) or not all(isinstance(token, str) for token in tokens.values()):
        raise SiteError(f"{path} is damaged. Remove it, and log in again.")
    return {site_address(address): token for address, token in tokens.items()}


def _write(tokens: dict[str, str]) -> None:
    path = logins_path()
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=path.parent)  # private from its first moment
        try:
            with open(descriptor, "w", encoding="ascii") as file:
                json.dump(tokens, file, indent=2)
            os.replace(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise SiteError(f"Can't write {path}: {error.strerror}.") from None
