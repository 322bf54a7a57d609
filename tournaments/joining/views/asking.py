"""The page on which a stranger asks to join a club, and the button that withdraws the request."""

from allauth.account.views import SignupView
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from core.forms import conflict_as_message, post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest, current_user
from tournaments.clubs import join_requests
from tournaments.clubs.permissions import Access, Power, get_access, open_club
from tournaments.clubs.views.rendering import render_club_page
from tournaments.joining import answers
from tournaments.joining.forms import AskForm, SignUpAndAskForm

_TEMPLATE = "tournaments/joining/ask.html"


class AskingSignUpView(SignupView):  # type: ignore[misc]
    """Signs someone up and sends their request in one step."""

    template_name = _TEMPLATE
    access: Access | None = None

    def get_form_class(self) -> type[SignUpAndAskForm]:
        return SignUpAndAskForm

    def get_success_url(self) -> str:
        assert self.access is not None
        return self.access.club.get_absolute_url()

    def form_valid(self, form: SignUpAndAskForm) -> HttpResponse:
        response: HttpResponse = super().form_valid(form)
        if self.access and self.user:
            with conflict_as_message(self.request):
                values = form.cleaned_data
                join_requests.ask_to_join(self.user, self.access.club, values["message"], values["phone"])
        return response


def ask(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    access = open_club(user, slug)
    club = access.club
    if access.has(Power.PLAY) or join_requests.pending_request(user, club):
        return redirect(club)
    if objection := join_requests.find_objection(user, club):
        return render_club_page(request, access, _TEMPLATE, objection=objection)
    if user is None:
        if settings.SIGNUP != "open":
            return render_club_page(request, access, _TEMPLATE)
        view = AskingSignUpView.as_view(access=access, extra_context={"access": access, "club": club})
        response: HttpResponse = view(request)
        return response
    form = AskForm(post_data(request))
    if form.is_valid():
        with refusals_as_form_errors(form):
            join_requests.ask_to_join(user, club, **form.cleaned_data)
            return redirect(club)
    return render_club_page(request, access, _TEMPLATE, form=form)


@login_required
@require_POST
def withdraw(request: SignedInRequest, slug: str) -> HttpResponse:
    access = get_access(request.user, answers.withdraw(request.user, slug))
    if access.has(Power.PLAY):
        messages.success(request, f"You are already a member of {access.club}. You can leave under Members.")
    else:
        messages.success(request, "Your request is withdrawn.")
    return redirect(access.club if access.has(Power.SEE) else "overview:home")
