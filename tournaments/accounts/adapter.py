"""Adapts allauth to this site, where an account needs only a username and a password."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress, EmailConfirmation
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone

from core.after_commit import queue_task
from tournaments.accounts import credentials, reset_links, sign_in
from tournaments.accounts.requests import current_user
from tournaments.accounts.socket_access import recheck_sockets
from tournaments.models import Notice, User
from tournaments.models.accounts import Revocation
from tournaments.models.hosting import HostAction


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.SIGNUP == "open"

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kwargs: Any
    ) -> None:
        """Drop allauth's "signed in" and "signed out" messages, since every page shows who is signed in."""
        if "logged_" not in message_template:
            super().add_message(request, level, message_template, *args, **kwargs)

    def clean_username(self, username: str, shallow: bool = False) -> str:
        """Validate a username, and refuse one that is taken in any letter case. Databases disagree about case."""
        try:
            super().clean_username(username, shallow=True)
        except ValidationError as error:
            raise ValidationError("Use letters and digits with no spaces, such as annlee or ann.lee2.") from error
        if not shallow and User.objects.named(username):
            raise ValidationError("Someone has that username. If it is you, sign in. If not, try adding a number.")
        return username

    def authenticate(self, request: HttpRequest, **fields: Any) -> User | None:
        return sign_in.authenticate(request, fields["username"], fields["password"])

    def post_login(self, request: HttpRequest, user: User, **options: Any) -> HttpResponse:
        response: HttpResponse = super().post_login(request, user, **options)
        sign_in.remember_browser(request, response, user)
        return response

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        """Tell someone who has given a suspended account's password why it was suspended."""
        suspension = user.host_actions.filter(kind=HostAction.Kind.SUSPENDED).first()
        return render(request, "account/account_inactive.html", {"suspension": suspension}, status=403)

    def logout(self, request: HttpRequest) -> None:
        user = current_user(request)
        credentials.record_sign_out(request.session.session_key or "")
        super().logout(request)
        recheck_sockets(user)

    @transaction.atomic
    def set_password(self, user: User, password: str) -> None:
        # allauth would save every field, and so could undo a suspension that was made during this request.
        user.set_password(password)
        user.save(update_fields=["password"])
        credentials.record_password_change(user)

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        """Mail the token alone. The address that allauth builds for it would trust the request's Host header."""
        reset_links.mail_link(user, email, context["key"])

    def send_confirmation_mail(self, request: HttpRequest, confirmation: EmailConfirmation, signup: bool) -> None:
        """Store the confirmation link as a notice, so that a worker mails it and retries after a failure."""
        Notice.objects.create(
            user=confirmation.email_address.user,
            kind=Notice.Kind.ADDRESS,
            key=f"address:{confirmation.key}",
            text="Follow this link to use this address for your All Fours account. If you did not ask to, do nothing",
            path=reverse("account_confirm_email", args=[confirmation.key]),
            read_at=timezone.now(),
            mail_to=confirmation.email_address.email,
            mail_due_at=timezone.now(),
        )
        queue_task("notices.mail")

    @transaction.atomic
    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        User.objects.filter(pk=email_address.user_id).update(wants_mail=True)
        Revocation.record(Revocation.Kind.ADDRESS, email_address.user_id)
        return bool(super().confirm_email(request, email_address))
