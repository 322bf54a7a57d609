from datetime import datetime

from django.db.models import QuerySet
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from core.api import Body, Pagination, responses
from tournaments.accounts.requests import ApiRequest
from tournaments.clubs import news
from tournaments.clubs.permissions import Power, open_club
from tournaments.models import NewsPost
from tournaments.models.news import HEADLINE_LENGTH, POST_LENGTH

router = Router(tags=["News"])


class NewPost(Body):
    headline: str = Field(max_length=HEADLINE_LENGTH)
    text: str = Field("", max_length=POST_LENGTH)
    tell_members: bool = Field(True, description="Whether each member gets a notice.")


class PostChanges(Body):
    headline: str | None = Field(None, max_length=HEADLINE_LENGTH)
    text: str | None = Field(None, max_length=POST_LENGTH)


class PostOut(Schema):
    id: int
    headline: str
    text: str
    posted_at: datetime
    edited_at: datetime | None


@router.post("/clubs/{slug:slug}/posts", response=responses(201, PostOut))
def write_post(request: ApiRequest, slug: str, body: NewPost) -> Status[NewsPost]:
    return Status(201, news.write_post(request.auth, open_club(request.auth, slug).club, **body.model_dump()))


@router.get("/clubs/{slug:slug}/posts", response=responses(200, list[PostOut]))
@paginate(Pagination)
def list_posts(request: ApiRequest, slug: str) -> QuerySet[NewsPost]:
    """Lists the club's news, newest first."""
    return open_club(request.auth, slug).club.news.all()


@router.patch("/posts/{int:id}", response=responses(200, PostOut))
def edit_post(request: ApiRequest, id: int, body: PostChanges) -> NewsPost:
    return news.edit_post(request.auth, news.open_post(request.auth, id, Power.ORGANISE)[1], **body.model_dump())


@router.delete("/posts/{int:id}", response=responses(204, None))
def delete_post(request: ApiRequest, id: int) -> Status[None]:
    """Deletes a post, and the members' notices of it."""
    news.delete_post(request.auth, news.open_post(request.auth, id, Power.ORGANISE)[1])
    return Status(204, None)
