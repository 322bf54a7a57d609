"""Signing up, through allauth: openly, or by an invitation. Nothing here needs an e-mail address."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse

from tournaments.accounts import credentials, sign_in
from tournaments.accounts.requests import current_user
from tournaments.accounts.socket_access import recheck_sockets
from tournaments.models import User


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.SIGNUP == "open"

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kwargs: Any
    ) -> None:
        """The page itself shows who is signed in."""
        if "logged_" not in message_template:
            super().add_message(request, level, message_template, *args, **kwargs)

    def clean_username(self, username: str, shallow: bool = False) -> str:
        """Check that a username is free by `username_key`, where allauth would leave it to the database."""
        super().clean_username(username, shallow=True)
        if not shallow and User.objects.named(username):
            raise self.validation_error("username_taken")
        return username

    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        return sign_in.authenticate(request, credentials["username"], credentials["password"])

    def post_login(self, request: HttpRequest, user: User, **options: Any) -> HttpResponse:
        response: HttpResponse = super().post_login(request, user, **options)
        sign_in.remember_browser(response, user)
        return response

    def logout(self, request: HttpRequest) -> None:
        user = current_user(request)
        credentials.record_sign_out(request.session.session_key or "")
        super().logout(request)
        recheck_sockets(user)

    @transaction.atomic
    def set_password(self, user: User, password: str) -> None:
        super().set_password(user, password)
        credentials.record_password_change(user)
