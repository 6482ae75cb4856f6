from django.core.cache import caches
from rest_framework.throttling import UserRateThrottle


class Throttle(UserRateThrottle):
    """By account, or for a visitor by address. A whole class may share one."""

    cache = caches["requests"]
    rate = "3000/min"
