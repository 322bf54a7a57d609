from django.urls import path

from tournaments.notices import pages

urlpatterns = [
    path("account/notices/", pages.notice_settings, name="notice-settings"),
    path("account/address/<str:token>/", pages.confirm_address, name="confirm-address"),
    path("account/unsubscribe/<str:token>/", pages.unsubscribe, name="unsubscribe"),
]
