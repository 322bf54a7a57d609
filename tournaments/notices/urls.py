from django.urls import path

from tournaments.notices.views import preferences, push

app_name = "notices"
urlpatterns = [
    path("account/notices/", preferences.notice_settings, name="settings"),
    path("account/notices/push/", push.account_push, name="push"),
    path("me/<str:token>/push/", push.link_push, name="link-push"),
    path("account/unsubscribe/<str:token>/", preferences.unsubscribe, name="unsubscribe"),
]
