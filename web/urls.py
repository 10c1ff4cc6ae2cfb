"""Every address that the web port answers, besides the Portal's `/ws`."""

from django.urls import path, re_path

from web import views

urlpatterns = [
    path("", views.play),
    re_path(r"^daily/?$", views.daily),
    re_path(r"^leaderboards/?$", views.leaderboards),
    re_path(r"^live/?$", views.live),
    path("live.json", views.live_json),
    re_path(r"^replays/?$", views.replays),
    re_path(r"^replays/(?P<name>\d{8}-\d{6}-[0-9a-f]{12})/?$", views.replay),
    re_path(r"^replays/(?P<name>\d{8}-\d{6}-[0-9a-f]{12})\.jsonl$", views.record),
    re_path(r"^fours/(?P<name>[0-9a-f]{12})\.(?P<ending>musicxml|mid)$", views.fours),
    path("static/<str:name>", views.static),
]
