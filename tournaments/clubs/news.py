"""Writes, edits and deletes a club's news, and keeps the members' notices of it in step."""

from django.utils import timezone

from core.errors import Invalid
from core.rate_limits import RateLimit
from tournaments.clubs import notify
from tournaments.clubs.audit_log import audit
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Access, Power, find, require
from tournaments.clubs.typed_text import clean_line, clean_paragraphs
from tournaments.models import Club, NewsPost, Notice, User
from tournaments.models.news import HEADLINE_LENGTH, POST_LENGTH

#: This is counted for each club, because a post may be mailed to every member.
POSTS = RateLimit("news", 20, 24 * 3600, "A club can post news 20 times a day. Edit an earlier post, or wait.")


def open_post(user: User | None, post_id: int, power: Power = Power.SEE) -> tuple[Access, NewsPost]:
    post = find(NewsPost.objects.select_related("club"), pk=post_id)
    return require(user, post.club, power), post


def write_post(actor: User, club: Club, headline: str, text: str = "", *, tell_members: bool = True) -> NewsPost:
    require(actor, club, Power.ORGANISE)
    post = NewsPost(club=club, headline=_clean_headline(headline), text=clean_paragraphs(text, POST_LENGTH, "text"))
    POSTS.spend(str(club.pk))
    with lock_club(club):
        post.save()
        # The log does not keep a post's words, which may name someone who is later made anonymous.
        audit(club, actor, "news.posted", post, "Posted news")
        if tell_members:
            members = User.objects.filter(memberships__club=club).exclude(pk=actor.pk)
            key, words, path = _notice_key(post), _notice_text(post), post.get_absolute_url()
            notify.send(notify.NewNotice(user, club.pk, Notice.Kind.NEWS, key, words, path) for user in members)
    return post


def edit_post(actor: User, post: NewsPost, headline: str | None = None, text: str | None = None) -> NewsPost:
    """Change each value that is not None. Nobody is told a second time."""
    with lock_club(post.club):
        post = open_post(actor, post.pk, Power.ORGANISE)[1]
        before = (post.headline, post.text)
        if headline is not None:
            post.headline = _clean_headline(headline)
        if text is not None:
            post.text = clean_paragraphs(text, POST_LENGTH, "text")
        if before != (post.headline, post.text):
            post.edited_at = timezone.now()
            post.save()
            post.club.notices.filter(key=_notice_key(post)).update(text=_notice_text(post))
            audit(post.club, actor, "news.edited", post, "Edited a news post")
    return post


def delete_post(actor: User, post: NewsPost) -> None:
    with lock_club(post.club):
        post = open_post(actor, post.pk, Power.ORGANISE)[1]
        audit(post.club, actor, "news.deleted", post, "Deleted a news post")
        post.club.notices.filter(key=_notice_key(post)).delete()
        post.delete()


def _clean_headline(text: str) -> str:
    if headline := clean_line(text, HEADLINE_LENGTH, "headline"):
        return headline
    raise Invalid("Give a headline.", "headline")


def _notice_key(post: NewsPost) -> str:
    return f"news:{post.pk}"


def _notice_text(post: NewsPost) -> str:
    return f"News from {post.club}: {post.headline.rstrip('.')}"
