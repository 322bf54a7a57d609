"""A club with one of everything, which gives every route a real address and a valid request."""

import json
import re
from contextlib import contextmanager
from datetime import timedelta
from http.cookies import SimpleCookie

from allauth.account.models import EmailAddress
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

import engine
from games.coach import reviews
from games.duplicate import sets
from games.matchmaking import challenges
from games.models import Game
from games.play import endings
from games.play.participants import Person
from games.tables import seats
from tests.games.scenes import close_set, host_casual_table
from tests.security.bodies import bodies
from tests.support.cast import matches_of
from tests.tournaments.leagues.scenes import draft_season, publish_season
from tests.tournaments.money.scenes import charge, pay
from tournaments.accounts import credentials, hosts, reset_links
from tournaments.clubs import invitations, private_links
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import registration, teams
from tournaments.competitions.progress import organiser_changes
from tournaments.hall import desk
from tournaments.leagues import feeds, seasons
from tournaments.leagues.scheduling import arranging
from tournaments.models import LateResult, Match, Membership, Role, Series, Team, User
from tournaments.money.balances import key_of
from tournaments.money.prize_table import Award
from tournaments.notices import preferences
from tournaments.pairing.clocks import DEFAULT_CLOCK
from tournaments.pairing.match_rules import MatchRule
from tournaments.results import friendlies, reports
from tournaments.results.match_score import Score
from tournaments.results.table_cards import changes as card_changes
from tournaments.results.table_cards.lines import TableScore
from tournaments.spreadsheets.exporting import export_jobs

#: Values for forms' buttons and empty boxes, which a page's markup does not supply.
TYPED = {"role": "owner", "to": "online", "paid": "yes", "agrees": "yes", "table": "1", "names": "Walk In"}
TYPED |= {"times": "2099-01-01T20:00", "second": "", "third": "", "about": ""}
TYPED |= {"in_round": "1", "phone": "", "newest": "999"}
TYPED |= {"starts_at": "2099-01-01T20:00", "entries_close_at": ""}
EMAIL = "captain@example.org"
#: The captain's own number, and the number of someone who has asked to join.
PHONE, STRANGERS_PHONE = "07700 900123", "07700 900456"
#: Each list names rows of one model in different states. A route that takes one is also tried with the others.
ALIKE = [
    ["competition", "draft", "running", "duplicate"],
    ["match", "played", "dated"],
    ["entry", "entered", "seated"],
    ["player", "spare"],
    ["season", "next_season"],
    ["import", "imported"],
    ["result", "reported"],
    ["code", "waiting", "finished"],
]


class Scene:
    """The club's rows, by name. Whatever can belong to a member is the captain's, and the opponent is the rival."""

    def __init__(self, cast):
        self.cast, club, owner = cast, cast.club, cast.owner
        self.captain, self.rival = (User.objects.create_user(f"{name}-{club.pk}") for name in ("captain", "rival"))
        for user in (self.captain, self.rival):
            Membership.objects.create(club=club, user=user, role=Role.MEMBER)
        self.players = [cast.player_of(self.captain), cast.player_of(self.rival), *cast.players("CDE")]
        club.players.filter(user=self.captain).update(email=EMAIL, phone=PHONE)
        self.rows = {"slug": club.slug, "name": "don", "number": 1, "hand": 1, "position": 0}
        self.rows |= {"membership": self.captain.memberships.get().pk}
        made = self._events() | self._table_cards() | self._seasons() | self._records()
        made |= self._money(made)
        self.rows |= {name: row.pk for name, row in made.items()} | {"attempt": made["match"].attempt}
        self.rows |= self._duplicates() | self._tables() | self._links() | self._accounts()
        cast.tasks.run(only=["results.process"])
        self.bodies, self._clients = bodies(self.rows, [player.pk for player in self.players]), {}
        self.users = {"captain": self.captain, "other organiser": cast.outsider, "owner": owner}
        self.users |= {role: getattr(cast, role) for role in ("member", "scorer", "organiser")}
        self.owners_link = private_links.path_for(cast.player_of(owner))

    def _events(self):
        cast, players = self.cast, self.players
        draft, running = cast.draft(players[:2]), cast.started(players[:4])
        played = matches_of(running)[0]
        cast.enter(played, [1, 0])
        drafts.make_draft(cast.owner, draft)
        for competition in (draft, running):
            desk.set_up_hall(cast.owner, competition, 2, 30)

        league = cast.draft(format="own-fixtures", entry_kind="team", match_rule=MatchRule("games", 1))
        squads = [
            teams.save_team(cast.owner, Team(club=cast.club), name, players[at:4:2], players[at])
            for at, name in enumerate(("Us", "Them"))
        ]
        us, them = (registration.enter(cast.owner, league, [], team=team) for team in squads)
        drafts.publish_draw(cast.owner, league)
        match = organiser_changes.add_fixture(cast.owner, league, 1, [us.pk, them.pk])
        reports.report_score(self.rival, match, Score(games=[0, 1]))
        rows = {"draft": draft, "running": running, "played": played, "entered": draft.entries.first()}
        grouped = cast.draft(players[:1], format="round-robin", groups=2, qualifiers=1)
        rows |= {"grouped": grouped, "grouped_entry": grouped.entries.get(), "queued": matches_of(running)[1]}
        rows["single"] = desk.get_hall(draft).singles.create(player=players[2], checked_in=False)
        rows |= {"competition": league, "team": squads[0], "entry": us, "other_entry": them, "match": match}
        return rows | {"deduction": organiser_changes.deduct_points(cast.owner, us, 1, "Late")}

    def _table_cards(self):
        """Make two timed matches with a game on their cards. One also has a held game, and the other was stopped."""
        cast, matches = self.cast, []
        for _ in range(2):
            event = cast.draft(entry_kind="team", tables=2, match_rule=MatchRule("timed"))
            for seed, team in enumerate(cast.club.teams.filter(name__in=["Us", "Them"]).order_by("pk"), 1):
                registration.enter(cast.owner, event, [], team=team, seed=seed)
            drafts.publish_draw(cast.owner, event)
            matches += matches_of(event)
        match, stopped = matches
        line, held, _ = (
            card_changes.add_game(self.captain, each, 1, TableScore(games=[1, 0])) for each in (match, *matches)
        )
        match.card_lines.filter(pk=held.pk).update(held=True)
        cast.enter(stopped, absent=[stopped.sides.all()[1].entry_id])
        return {"cards": match, "line": line, "stopped": stopped}

    def _seasons(self):
        cast, next_week = self.cast, timezone.now() + timedelta(days=7)
        season = publish_season(cast, "Us@Lion Them", starts_on=next_week.date())
        dated = matches_of(season.divisions[0])[0]
        arranging.propose_times(self.rival, dated, [next_week + timedelta(days=1)])
        rows = {
            "season": season,
            "next_season": draft_season(cast, "U V"),
            "division": season.divisions[0],
            "dated": dated,
        }
        series = Series.objects.create(club=cast.club, name="Winter", attendance=1)
        return rows | {"proposal": dated.proposals.get(), "series": series}

    def _money(self, made):
        cast, late = self.cast, LateResult.objects.create(match=made["dated"])
        pot = charge(cast, made["competition"], 500, prizes=["100%"])
        charge(cast, made["season"], 500, prizes={Award(level=1): "100%"})
        deduction = late.deductions.create(entry=made["division"].entries.first(), points=1, reason="Late")
        self.rows["balance"] = key_of(made["entry"])
        overdue = matches_of(made["division"])[1]
        Match.objects.filter(pk=overdue.pk).update(starts_at=timezone.now() - timedelta(days=5))
        seasons.change_season(cast.owner, made["season"], {"late_deduction": 1})
        payment = pay(cast, pot, made["entry"], 200)
        return {"pot": pot, "payment": payment, "late_deduction": deduction, "overdue": overdue}

    def _records(self):
        cast, players = self.cast, self.players
        text = "date,side a,side b,score\n2024-01-02,C,G,3-1\n"
        removed, stranger = (User.objects.create_user(f"{name}-{cast.club.pk}") for name in ("removed", "stranger"))
        return {
            "former_member": cast.club.former_members.create(user=removed, barred=True),
            "join_request": cast.club.join_requests.create(user=stranger, phone=STRANGERS_PHONE),
            "squad_request": cast.club.teams.get(name="Us").squad_requests.create(name="Recruit"),
            "post": cast.club.news.create(headline="No cards on Monday"),
            "player": players[0],
            "spare": players[4],
            "result": cast.friendly(*players[:2]),
            "reported": friendlies.record_friendly(
                self.rival, cast.club, [[player.pk] for player in players[:2]], [2, 0]
            ),
            "imported": cast.imported("results", text),
            "import": cast.upload("results", text.replace("G", "H").replace("01-02", "01-09")),
            "faulty_import": cast.upload("results", text.replace("3-1", "three")),
            "export": export_jobs.start_export(cast.owner, cast.club, "results", "csv"),
        }

    def _tables(self):
        playing = self.table(["easy"])
        finished = self.table([self.players[1]], rated=True, clock=DEFAULT_CLOCK)
        seats.arrive(finished.pk, Person(self.rival))
        self.cast.tasks.run(only=["games.take_turn"])
        endings.resign(finished.pk, Person(self.captain), 1)
        tables = {"code": playing.code, "finished": finished.code, "waiting": self.table(["open"]).code}
        game = Game.objects.get(table=finished)
        reviews.request_review(game, "scene")
        challenge = challenges.challenge_player(self.rival, self.players[0], challenges.Terms("pitch", DEFAULT_CLOCK))
        return tables | {"live_result": game.result_id, "challenge": challenge.pk}

    def _duplicates(self):
        cast, rules = self.cast, engine.preset("all-fours")
        is_open, closed = (sets.create_set("Weekly", "all-fours", rules, 1, cast.club) for _ in range(2))
        close_set(closed)
        event = cast.started(cast.players("XYZ"), format="duplicate", deals=1, against="entries")
        cast.tasks.run(only=["duplicate.advance"])
        rows = {"duplicate": event.pk, "seated": event.entries.first().pk}
        return rows | {"deal_set": is_open.code, "closed_set": closed.code}

    def _links(self):
        club, user = self.cast.club, self.captain
        links = {
            "token": private_links.path_for(self.players[0]),
            "invitation": invitations.invitation_path(club),
            "unsubscribe": preferences.unsubscribe_path(user),
            "feed": feeds.feed_path(club.teams.first(), user).removesuffix(".ics"),
            "address": EmailAddress.objects.create(user=user, email=EMAIL).send_confirmation().key,
            "welcome": hosts.first_host_path() or "used",
        }
        return {name: link.strip("/").split("/")[-1] for name, link in links.items()}

    def _accounts(self):
        hosts.appoint(None, self.cast.owner)
        credentials.issue_token(self.captain)
        _, _, uidb36, _, key, _ = reset_links.make_link(self.rival).split("/")
        return {"account": self.rival.pk, "uidb36": uidb36, "key": key, "api_token": self.captain.tokens.get().pk}

    def table(self, company, **terms):
        return host_casual_table(
            self.captain, company, rules=engine.preset("all-fours", players=2), club=self.cast.club, **terms
        )

    def blanks(self, route):
        """Return the names of the rows that fill a route's path. `{match_id}` and `matches/{id}` both give "match"."""
        names = [_row_named(noun, blank) for noun, blank in re.findall(r"([\w-]*)/\{(\w+)}", route.path)]
        return [route.row, *names[1:]] if route.row else names

    def address(self, route, **rows):
        values = iter((self.rows | rows)[name] for name in self.blanks(route))
        return re.sub(r"\{\w+}", lambda _: str(next(values)), route.path)

    def addresses(self, route):
        """Return a route's usual address, followed by its addresses for rows in other states."""
        first = next(iter(self.blanks(route)), None)
        others = next((names for names in ALIKE if first in names), [])
        return [self.address(route), *(self.address(route, **{first: self.rows[n]}) for n in others if n != first)]

    def client(self, person):
        """Return a person's test client, which has both their session and their API token."""
        if person not in self._clients:
            user = self.users.get(person)
            client = Client(headers={"Authorization": f"Bearer {credentials.issue_token(user)}"} if user else {})
            if user:
                client.force_login(user)
            elif person == "link holder":
                client.get(self.owners_link)
            self._clients[person] = client
        return self._clients[person]

    def body(self, route, method, address=None):
        """Return a valid body for a request to the route."""
        if route.kind == "api":
            return self.bodies.get(f"{method} {route.path.removeprefix('/api/v1')}")
        if method == "GET":
            return None
        if "GET" not in route.methods:
            return TYPED
        person = "captain" if method in route.methods and route.admits(method, "captain", True) else "owner"
        return form_of(self.ask(person, "GET", address or self.address(route))) | TYPED

    def ask(self, person, method, address, body=None, inspect=None):
        """Send a request as a person, and roll back its changes. `response.stored` names the tables that it changed.

        If anything changed, `inspect` is called before the rollback.
        """
        client = self.client(person)
        cookies, send = {name: cookie.value for name, cookie in client.cookies.items()}, getattr(client, method.lower())
        with rolled_back() as changed:
            if address.startswith("/api/") and method != "GET" and body is not None:
                text = body if isinstance(body, str | bytes) else json.dumps(body)
                response = send(address, text, "application/json")
            else:
                response = send(address, body or {})
            response.stored = changed()
            if inspect and response.stored:
                inspect()
        client.cookies = SimpleCookie(cookies)
        return response


def _row_named(noun, blank):
    singular = {"matches": "match", "entries": "entry", "series": "series"}.get(noun, noun.removesuffix("s"))
    return singular if blank == "id" else blank.removesuffix("_id")


@contextmanager
def rolled_back():
    """Roll back the block's changes. Yield a function that names the club and game tables changed so far."""
    before = {}

    def note(execute, sql, *rest):
        written = re.match(r'(?:INSERT .*?INTO|UPDATE|DELETE FROM) "((?:tournaments|games)_\w+)"', sql)
        # Showing an organiser a private link records that they have seen it, which changes nothing for anyone.
        if written and written[1] not in before and written[1] != "tournaments_membership_links_seen":
            before[written[1]] = rows_in(written[1])
        return execute(sql, *rest)

    with transaction.atomic(), connection.execute_wrapper(note):
        yield lambda: [table for table, rows in before.items() if rows != rows_in(table)]
        transaction.set_rollback(True)


def rows_in(table):
    with connection.cursor() as cursor:
        return sorted(map(repr, cursor.execute(f"SELECT * FROM {table}").fetchall()))


def form_of(page):
    """Return every named field on a page, with a value that the page itself offers."""
    html = page.content.decode(errors="replace")
    fields = dict.fromkeys(re.findall(r'<(?:input|select|textarea|button)[^>]* name="([\w-]+)"', html), "1")
    for name, options in re.findall(r'<select name="([\w-]+)"(.*?)</select>', html, re.DOTALL):
        fields[name] = [
            *re.findall(r'value="([^"]+)" selected', options),
            *re.findall(r'value="([^"]+)"', options),
            "",
        ][0]
    fields |= dict(reversed(re.findall(r' name="([\w-]+)" value="([^"]*)"', html)))
    return {name: value for name, value in fields.items() if name not in ("csrfmiddlewaretoken", "form_key")}
