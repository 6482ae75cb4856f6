from django.urls import path

from arena.lti.views import arrival, framed, members, operators

urlpatterns = [
    path("lti/keys/", framed.keys, name="lti-keys"),
    path("lti/login/", framed.login, name="lti-login"),
    path("lti/launch/", framed.launch, name="lti-launch"),
    path("lti/frames/<slug:frame>/", framed.frame_answer, name="lti-frame"),
    path("lti/register/<slug:secret>/", framed.register, name="lti-register"),
    path("lti/arrivals/<slug:name>/", arrival.arrive, name="lti-arrival"),
    path("lti/platforms/", operators.platforms_page, name="lti-platforms"),
    path("lti/platforms/<id:platform_id>/", operators.platform_page, name="lti-platform"),
    path("lti/identities/<id:identity_id>/unlink/", members.unlink, name="lti-unlink"),
    path("leagues/<slug:slug>/platform/", members.league_platform, name="league-platform"),
]
