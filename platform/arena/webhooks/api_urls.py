from rest_framework.routers import SimpleRouter

from arena.webhooks.api import WebhookViewSet

router = SimpleRouter()
router.register(r"leagues/(?P<slug>[-\w]+)/webhooks", WebhookViewSet, "api-webhook")
urlpatterns = router.urls
