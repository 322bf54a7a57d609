from django.urls import path

from tournaments.notices.views import preferences

app_name = "notices"
urlpatterns = [
    path("account/notices/", preferences.notice_settings, name="settings"),
    path("account/unsubscribe/<str:token>/", preferences.unsubscribe, name="unsubscribe"),
]
