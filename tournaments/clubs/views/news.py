"""The pages on which a club's news is read and written, and its About is changed."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest, current_user
from tournaments.clubs import about, news
from tournaments.clubs.forms import AboutForm, NewPostForm, PostForm
from tournaments.clubs.permissions import Power, open_club
from tournaments.clubs.views.rendering import render_club_page


@login_required
def change_about(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_club(request.user, slug, Power.ORGANISE)
    form = AboutForm(post_data(request), initial=model_to_dict(access.club, AboutForm.base_fields))
    if form.is_valid():
        with refusals_as_form_errors(form):
            return redirect(about.change_about(request.user, access.club, **form.cleaned_data))
    return render_club_page(request, access, "tournaments/clubs/about_form.html", form=form)


@require_safe
def news_list(request: HttpRequest, slug: str) -> HttpResponse:
    access = open_club(current_user(request), slug)
    page = Paginator(access.club.news.all(), 20).get_page(request.GET.get("page"))
    return render_club_page(request, access, "tournaments/clubs/news.html", page=page)


@require_safe
def read_post(request: HttpRequest, post_id: int) -> HttpResponse:
    access, post = news.open_post(current_user(request), post_id)
    return render_club_page(request, access, "tournaments/clubs/post.html", post=post)


@login_required
def write_post(request: SignedInRequest, slug: str) -> HttpResponse:
    access, form = open_club(request.user, slug, Power.ORGANISE), NewPostForm(post_data(request))
    if form.is_valid():
        with refusals_as_form_errors(form):
            news.write_post(request.user, access.club, **form.cleaned_data)
            told = " The members have been told." if form.cleaned_data["tell_members"] else ""
            messages.success(request, f"Your news is posted.{told}")
            return redirect(access.club)
    return render_club_page(request, access, "tournaments/clubs/post_form.html", form=form)


@login_required
def edit_post(request: SignedInRequest, post_id: int) -> HttpResponse:
    access, post = news.open_post(request.user, post_id, Power.ORGANISE)
    form = PostForm(post_data(request), initial=model_to_dict(post, PostForm.base_fields))
    if form.is_valid():
        with refusals_as_form_errors(form):
            return redirect(news.edit_post(request.user, post, **form.cleaned_data))
    return render_club_page(request, access, "tournaments/clubs/post_form.html", form=form, post=post)


@login_required
@require_POST
def delete_post(request: SignedInRequest, post_id: int) -> HttpResponse:
    access, post = news.open_post(request.user, post_id, Power.ORGANISE)
    news.delete_post(request.user, post)
    messages.success(request, "The post is deleted.")
    return redirect("clubs:news", access.club.slug)
