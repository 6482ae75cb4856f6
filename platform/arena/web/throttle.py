from django.core.cache import caches
from rest_framework.throttling import UserRateThrottle


class Throttle(UserRateThrottle):
    """Limits API requests by account, or a visitor's by address. A whole class may share one address."""

    cache = caches["requests"]
    rate = "3000/min"
