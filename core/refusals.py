"""Turns a refusal that no view caught into an error page, or into JSON for the API and for scripts."""

from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import resolve_url
from django.template.loader import render_to_string
from django.utils import timezone

from core.errors import Forbidden, Refusal


class RefusalMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # A club's page switches to the club's time zone, which must not outlast the request.
        with timezone.override(None):
            response = self.get_response(request)
        if is_from_script(request) and redirects_to_sign_in(response):
            # A script cannot see where a redirect leads, so it is told outright that it has been signed out.
            return JsonResponse({"detail": "You are no longer signed in. Sign in, and try again."}, status=401)
        is_json = response.get("Content-Type", "").startswith("application/json")
        if request.path.startswith("/api/") and 400 <= response.status_code < 500 and not is_json:
            detail = f"{response.reason_phrase}: {request.method} {request.path}"
            allow = {"Allow": response["Allow"]} if "Allow" in response else {}
            return JsonResponse({"detail": detail}, status=response.status_code, headers=allow)
        return response

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Refusal):
            return None
        if isinstance(exception, Forbidden) and not request.user.is_authenticated and request.method == "GET":
            return redirect_to_login(request.get_full_path())
        if exception.offers_sign_in and not request.user.is_authenticated and is_from_script(request):
            # A script takes a 404 as final, but this one may only have lost its sign-in.
            return JsonResponse({"detail": f"{exception.message} If you are a member, sign in."}, status=401)
        return refusal_response(request, exception)


def redirects_to_sign_in(response: HttpResponse) -> bool:
    return response.get("Location", "").startswith(resolve_url(settings.LOGIN_URL))


def is_from_script(request: HttpRequest) -> bool:
    """Return whether a page's script sent the request through `static/core/requests.js`."""
    return request.headers.get("X-Requested-With") == "fetch"


def refusal_response(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    """Answer with JSON for the API or a script, and with a page for a person."""
    is_api = request.path.startswith("/api/")
    if is_api or is_from_script(request):
        body = {"detail": refusal.detail if is_api else refusal.message, **refusal.extra}
        return JsonResponse(body, status=refusal.status, headers=refusal.headers)
    return refusal_page(request, refusal)


def refusal_page(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    page = render_to_string("core/refused.html", {"refusal": refusal}, request)
    return HttpResponse(page, status=refusal.status, headers=refusal.headers)
