"""One club and a fixed cast of people, with short ways to set a scene."""

from django.test import Client

from tournaments.accounts import credentials
from tournaments.clubs import founding, players
from tournaments.competitions import setup
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import registration
from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings.placings import overall_placings
from tournaments.models import Competition, Import, Membership, Rating, RatingChunk, Role, User
from tournaments.pairing.formats import Options
from tournaments.pairing.match_rules import MatchRule
from tournaments.ratings.history import load_changes
from tournaments.results import entry, friendlies
from tournaments.results.match_score import Score
from tournaments.spreadsheets.importing import import_jobs


class Cast:
    """The Red Lion club, with an account in each role, and an outsider who owns another club."""

    def __init__(self, tasks):
        self.tasks = tasks
        self.owner, self.organiser, self.scorer, self.member, self.outsider = (
            User.objects.create_user(name, name=name.title())
            for name in ("owner", "organiser", "scorer", "member", "outsider")
        )
        self.club = founding.found_club(self.owner, "Red Lion", "red-lion")
        for role in (Role.ORGANISER, Role.SCORER, Role.MEMBER):
            Membership.objects.create(club=self.club, user=getattr(self, role), role=role)
        founding.found_club(self.outsider, "Elsewhere", "elsewhere")

    def players(self, names, **options):
        """Add players to the club. `names` is a list, a string of one-letter names, or a count (giving P1, P2…)."""
        names = [f"P{number}" for number in range(1, names + 1)] if isinstance(names, int) else list(names)
        return players.add_players(self.owner, self.club, names, **options)

    def player_of(self, user):
        return players.add_self(user, self.club)

    def draft(self, field=(), best_of=1, **plan):
        """Create a draft competition. Each item of `field` is a player or a list of players, in order of seed."""
        options = Options(**{name: plan.pop(name) for name in list(plan) if name in Options.__dataclass_fields__})
        plan = {"name": "Cup", "match_rule": MatchRule("best-of", best_of), "options": options} | plan
        competition = setup.create_competition(self.owner, self.club, setup.CompetitionSettings(**plan))
        for seed, side in enumerate(field, 1):
            registration.enter(self.owner, competition, side if isinstance(side, list) else [side], seed=seed)
        return competition

    def started(self, field, **plan):
        competition = self.draft(field, **plan)
        drafts.publish_draw(self.owner, competition)
        return competition

    def enter(self, match, games=None, later=None, **score):
        entry.enter_result(self.owner, match, Score(games=games, **score), later=later)
        self.tasks.run(only=["results.process"])

    def beat(self, competition, winner, loser, games=(1, 0), **options):
        """Enter the result of the open match between two entries, given by name."""
        match = match_between(competition, winner, loser, state__in=["ready", "playing"])
        self.enter(match, list(games if str(match.sides.all()[0]) == winner else games[::-1]), **options)
        return match

    def favourites_win(self, competition, **filters):
        """Let the better seed win every match, until no match is ready."""
        while ready := matches_of(competition, state="ready", **filters):
            for match in ready:
                home, away = (side.entry.seed for side in match.sides.all())
                self.enter(match, [int(home < away), int(away < home)])

    def friendly(self, *sides, games=(1, 0), played_at=None, by=None):
        """Record and rate a friendly. Each side is a player or a list of players."""
        ids = [[player.pk for player in (side if isinstance(side, list) else [side])] for side in sides]
        result = friendlies.record_friendly(by or self.owner, self.club, ids, games, played_at)
        self.tasks.run(only=["results.process"])
        return result

    def upload(self, kind, content, into=None, answers=None, club=None):
        """Upload a spreadsheet, and return the import, which is previewed but not confirmed."""
        content = content.encode() if isinstance(content, str) else content
        job = import_jobs.upload(self.owner, club or self.club, kind, "file.csv", content, into)
        if answers:
            import_jobs.answer(self.owner, job, answers)
        return Import.objects.get(pk=job.pk)

    def imported(self, *arguments, **options):
        job = self.upload(*arguments, **options)
        import_jobs.confirm(self.owner, job)
        self.tasks.run()
        job.refresh_from_db()
        assert job.state == "done", job.report
        return job

    def undo(self, job):
        import_jobs.undo(self.owner, job)
        self.tasks.run()

    def ledger(self):
        """Return every rating and rating change, for comparing before and after."""
        return (
            sorted(Rating.objects.values_list("player", "pool", "value", "games", "last_played_at")),
            {key: list(changes) for key, changes in load_changes(RatingChunk.objects.all()).items()},
        )

    def ratings(self, pool="singles"):
        rows = Rating.objects.filter(player__club=self.club, pool=pool)
        return {rating.player.name: round(rating.value, 2) for rating in rows}

    def browser(self, user):
        """Return a test client that is signed in as `user`, or signed out if `user` is None."""
        client = Client()
        if user:
            client.force_login(user)
        return client

    def api(self, user):
        return ApiClient(Client(headers={"Authorization": f"Bearer {credentials.issue_token(user)}"} if user else {}))


class ApiClient:
    def __init__(self, client):
        self.client = client

    def __call__(self, method, path, body=None):
        send = getattr(self.client, method.lower())
        return send(f"/api/v1{path}") if body is None else send(f"/api/v1{path}", body, "application/json")

    def ok(self, method, path, body=None):
        response = self(method, path, body)
        assert response.status_code < 300, response.content
        return response.json() if response.content else None


def matches_of(competition, **filters):
    return list(matches_with_sides().filter(stage__competition=competition, **filters))


def match_between(competition, *names, **filters):
    matches = matches_of(competition, **filters)
    return next(match for match in matches if set(map(str, match.sides.all())) == set(names))


def entry_named(competition, name):
    return next(entry for entry in competition.entries.all() if entry.name == name)


def placings_of(competition):
    return overall_placings(Snapshot(Competition.objects.get(pk=competition.pk)))


def places(competition):
    return [(placed.place, placed.entry.name) for placed in placings_of(competition)]


def state_and_champion(competition):
    competition.refresh_from_db()
    return competition.state, competition.champion and competition.champion.name


def describe_match(match):
    """Return a match as short text, such as "A v B"."""
    return " v ".join(str(side) for side in matches_with_sides().get(pk=match.pk).sides.all())
