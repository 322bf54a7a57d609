"""Signing up, through allauth: openly, or by an invitation. Nothing here needs an e-mail address."""

from collections.abc import Callable
from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.views import SignupView
from django import forms
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from core.forms import current_user
from core.rate_limits import rate_limit_refusal
from core.refusals import refusal_page
from tournaments.accounts import credentials, sign_in
from tournaments.accounts.socket_access import recheck_sockets
from tournaments.clubs import invitations
from tournaments.clubs.forms import NameField
from tournaments.models import User

_PASSWORD_HELP = "At least 8 characters."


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


def rate_limited(request: HttpRequest) -> HttpResponse:
    """allauth's answer at its other limits, each of which is counted over a minute."""
    return refusal_page(
        request, rate_limit_refusal("There have been too many tries. Wait a minute, then try again.", 60)
    )


class SignUpForm(allauth_forms.SignupForm):  # type: ignore[misc]
    name = NameField(label="Your name", widget=forms.TextInput({"autocomplete": "name"}))
    field_order = ["name", "username", "password1"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _plain(self, name="As other players know you.", username="One word, for signing in.", password1=_PASSWORD_HELP)

    def custom_signup(self, request: HttpRequest, user: User) -> None:
        user.name = self.cleaned_data["name"]
        user.save(update_fields=["name"])


class SignInForm(allauth_forms.LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _plain(self)


class ChangePasswordForm(allauth_forms.ChangePasswordForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _plain(self, password1=_PASSWORD_HELP)


def _plain(form: forms.Form, **help_texts: str) -> None:
    """Without allauth's placeholders, which repeat the labels, or its help, which is HTML."""
    for name, field in form.fields.items():
        field.widget.attrs.pop("placeholder", None)
        field.help_text = help_texts.get(name, "")


class InvitedSignUpView(SignupView):  # type: ignore[misc]
    """Signs up and takes up a link in one step, even where sign-up is otherwise closed."""

    accept: Callable[[User], HttpResponse] | None = None

    def is_open(self) -> bool:
        return True

    def form_valid(self, form: SignUpForm) -> HttpResponse:
        response: HttpResponse = super().form_valid(form)
        if self.accept and self.user:
            response["Location"] = self.accept(self.user)["Location"]
        return response


def invitation(request: HttpRequest, token: str) -> HttpResponse:
    invited = invitations.read_invitation(token)
    if user := current_user(request):
        invitations.require_not_barred(user, invited.club, invited.player)
    return _take_up(
        request,
        "tournaments/clubs/invitation.html",
        {"invitation": invited},
        lambda user: redirect(invitations.accept_invitation(user, token)),
        name=invited.player.name if invited.player else "",
    )


def first_organiser(request: HttpRequest, token: str) -> HttpResponse:
    def accept(user: User) -> HttpResponse:
        invitations.become_first_organiser(user, token)
        return redirect("found-club")

    invitations.check_first_organiser_link(token)
    return _take_up(request, "tournaments/clubs/first_organiser.html", {}, accept)


def _take_up(
    request: HttpRequest, template: str, context: dict[str, Any], accept: Callable[[User], HttpResponse], name: str = ""
) -> HttpResponse:
    if user := current_user(request):
        return accept(user) if request.method == "POST" else render(request, template, context)
    view = InvitedSignUpView.as_view(
        template_name=template, extra_context=context, accept=accept, initial={"name": name}
    )
    response: HttpResponse = view(request)
    return response
