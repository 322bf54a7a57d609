from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from overview import directory
from overview.hosting.forms import SearchForm


def club_directory(request: HttpRequest) -> HttpResponse:
    search = SearchForm(request.GET)
    found = directory.search_clubs(directory.public_clubs(), search.sought)
    page = Paginator(found, 30).get_page(request.GET.get("page"))
    return render(request, "overview/directory.html", {"page": page, "search": search})
