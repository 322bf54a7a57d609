from allauth.account import views as allauth
from django.urls import include, path

from tournaments.accounts.views import account

own_patterns = [path("account/", account.account, name="account")]

urlpatterns = [
    path("", include((own_patterns, "accounts"))),
    # allauth looks these up by name, outside any namespace.
    path("account/sign-in/", allauth.login, name="account_login"),
    path("account/sign-out/", allauth.logout, name="account_logout"),
    path("account/sign-up/", allauth.signup, name="account_signup"),
    path("account/inactive/", allauth.account_inactive, name="account_inactive"),
    path("account/password/", allauth.password_change, name="account_change_password"),
    path("account/password/set/", allauth.password_set, name="account_set_password"),
    path("account/address/<slug:key>/", account.ConfirmAddressView.as_view(), name="account_confirm_email"),
]
