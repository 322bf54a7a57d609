from django.db.models import QuerySet
from ninja import Router, Status
from ninja.pagination import paginate

from tournaments.clubs.permissions import Power, open_club
from tournaments.clubs.players import players_by_id
from tournaments.competitions import draws, entries, setup
from tournaments.competitions.matches import open_match
from tournaments.competitions.schemas import CompetitionOut, EntryOut, MatchOut, NewCompetition, NewEntry, PlaceOut
from tournaments.competitions.standings import Placed, standings
from tournaments.models import Competition, Entry, Match
from tournaments.web.api import ApiRequest, Paging, answers

router = Router(tags=["Competitions"])


@router.post("/clubs/{slug:slug}/competitions", response=answers(201, CompetitionOut))
def create_competition(request: ApiRequest, slug: str, body: NewCompetition) -> Status[Competition]:
    club = open_club(request.auth, slug, Power.ORGANISE).club
    return Status(201, setup.create_competition(request.auth, club, body.plan()))


@router.get("/clubs/{slug:slug}/competitions", response=answers(200, list[CompetitionOut]))
@paginate(Paging)
def list_competitions(request: ApiRequest, slug: str) -> QuerySet[Competition]:
    return open_club(request.auth, slug).club.competitions.order_by("pk")


@router.get("/competitions/{int:id}", response=answers(200, CompetitionOut))
def get_competition(request: ApiRequest, id: int) -> Competition:
    return setup.open_competition(request.auth, id)[1]


@router.post("/competitions/{int:id}/entries", response=answers(201, EntryOut))
def add_entry(request: ApiRequest, id: int, body: NewEntry) -> Status[Entry]:
    access, competition = setup.open_competition(request.auth, id, Power.PLAY)
    players = players_by_id(access.club, body.players, "players")
    return Status(201, entries.enter(request.auth, competition, players, title=body.name or "", seed=body.seed))


@router.get("/competitions/{int:id}/entries", response=answers(200, list[EntryOut]))
@paginate(Paging)
def list_entries(request: ApiRequest, id: int) -> QuerySet[Entry]:
    return setup.open_competition(request.auth, id)[1].entries.prefetch_related("players")


@router.post("/competitions/{int:id}/start", response=answers(200, CompetitionOut))
def start(request: ApiRequest, id: int) -> Competition:
    """Makes and publishes the draw before it answers. Online matches then open by themselves."""
    _, competition = setup.open_competition(request.auth, id)
    draws.start(request.auth, competition)
    return competition


@router.get("/competitions/{int:id}/matches", response=answers(200, list[MatchOut]))
@paginate(Paging)
def list_matches(request: ApiRequest, id: int) -> QuerySet[Match]:
    return Match.objects.filter(stage__competition=setup.open_competition(request.auth, id)[1]).prefetch_related(
        "sides"
    )


@router.get("/matches/{int:id}", response=answers(200, MatchOut))
def get_match(request: ApiRequest, id: int) -> Match:
    return open_match(request.auth, id)[1]


@router.get("/competitions/{int:id}/standings", response=answers(200, list[PlaceOut]))
@paginate(Paging)
def list_standings(request: ApiRequest, id: int) -> list[Placed]:
    return standings(setup.open_competition(request.auth, id)[1])
