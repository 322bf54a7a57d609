from django.urls import path

from overview.hosting.views import accounts, clubs, site

app_name = "hosting"
urlpatterns = [
    path("contact/", site.contact, name="contact"),
    path("privacy/", site.privacy, name="privacy"),
    path("host/", clubs.club_list, name="clubs"),
    path("host/clubs/<slug:slug>/", clubs.club_detail, name="club"),
    path("host/accounts/", accounts.account_list, name="accounts"),
    path("host/accounts/<int:account_id>/", accounts.account_detail, name="account"),
    path("host/accounts/<int:account_id>/link/", accounts.one_time_link, name="one-time-link"),
    path("host/accounts/<int:account_id>/host/", accounts.change_host, name="change-host"),
    path("host/pages/", site.edit_texts, name="texts"),
    path("host/log/", site.log, name="log"),
]
