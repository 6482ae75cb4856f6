from django.urls import path

from arena.contests import api

urlpatterns = [
    path(prefix + route, view.as_view())
    for prefix in ("leagues/<slug:slug>/", "tournaments/<id:tournament>/")
    for route, view in [
        ("page/", api.PageView),
        ("announcements/", api.AnnouncementsView),
        ("entry/", api.AdmissionView),
        ("entry/withdraw/", api.WithdrawalView),
        ("applications/", api.ApplicationsView),
        ("applications/<id:number>/decide/", api.DecisionView),
    ]
]
