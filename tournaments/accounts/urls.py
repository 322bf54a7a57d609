from allauth.account import views as allauth
from django.urls import include, path

from tournaments.accounts.views import account, recovery, tokens

own_patterns = [
    path("account/", account.account, name="account"),
    path("account/recovery/", recovery.ways_back_in, name="ways-back-in"),
    path("account/recovery/later/", recovery.put_off_code, name="put-off-code"),
    path("account/lost-password/code/", recovery.redeem_code, name="redeem-code"),
    path("account/tokens/", tokens.token_list, name="tokens"),
    path("account/tokens/<int:token_id>/revoke/", tokens.revoke_token, name="revoke-token"),
]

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
    path("account/lost-password/", recovery.LostPasswordView.as_view(), name="account_reset_password"),
    path("account/lost-password/sent/", allauth.password_reset_done, name="account_reset_password_done"),
    path(
        "account/<slug:uidb36>/reset/<slug:key>/",
        recovery.ResetLinkView.as_view(),
        name="account_reset_password_from_key",
    ),
]
