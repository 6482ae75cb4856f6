from django.urls.converters import IntConverter

ID_PATTERN = "[0-9]{1,18}"
MAX_ID = 10**18 - 1


class IdConverter(IntConverter):
    """Matches a number in a URL, if it is small enough for the database."""

    regex = ID_PATTERN
