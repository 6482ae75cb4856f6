import re

from django.urls import URLResolver, get_resolver, resolve

from tests.arena.races.table import TABLE

WRITING_METHODS = ("post", "put", "patch", "delete")


def writes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^" * bool(prefix))
        if isinstance(pattern, URLResolver):
            yield from writes(pattern.url_patterns, route)
        elif view := getattr(pattern.callback, "cls", None):  # only the API's views have it
            methods = getattr(pattern.callback, "actions", None) or dir(view)
            yield from ((method.upper(), route) for method in WRITING_METHODS if method in methods)


def test_the_table_has_every_write_of_the_api():
    requests = [re.sub(r"{\w+}", "1", row.request).split() for row in TABLE]
    raced = {(method, resolve(path).route) for _person, method, path, *_fields in requests}
    assert set(writes(get_resolver().url_patterns)) == raced
