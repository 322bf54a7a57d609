"""The contact and privacy pages, the host's form for them, and the hosts' log."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from core.forms import post_data
from overview.deletion.clubs import GRACE
from overview.hosting import site_texts
from overview.hosting.forms import SiteTextForm
from overview.hosting.views.access import host_view
from tournaments.accounts.requests import SignedInRequest
from tournaments.models.hosting import HostAction


def contact(request: HttpRequest) -> HttpResponse:
    return render(request, "overview/hosting/contact.html", {"text": site_texts.load_texts()["contact"]})


def privacy(request: HttpRequest) -> HttpResponse:
    context = {"text": site_texts.load_texts()["privacy"], "grace": GRACE}
    return render(request, "overview/hosting/privacy.html", context)


@host_view
def edit_texts(request: SignedInRequest) -> HttpResponse:
    form = SiteTextForm(post_data(request), initial=site_texts.load_texts())
    if form.is_valid():
        site_texts.save_texts(request.user, form.cleaned_data)
        messages.success(request, "Both pages are saved. The foot of every page links to them.")
        return redirect("hosting:texts")
    return render(request, "overview/hosting/texts.html", {"form": form})


@host_view
def log(request: SignedInRequest) -> HttpResponse:
    page = Paginator(HostAction.objects.select_related("actor", "club", "user"), 50).get_page(request.GET.get("page"))
    return render(request, "overview/hosting/log.html", {"page": page})
