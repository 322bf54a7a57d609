"""A whole season is played through the pages, with the clock moved on from night to night."""

import re
from datetime import UTC, timedelta

import pytest

from games.models import Table
from games.play.participants import Person
from games.tables import seats
from tests.engine.positions import deck
from tests.games.scenes import play_game, stack_deck
from tests.support.cast import entry_named, matches_of, places
from tests.tournaments.leagues.scenes import london, notice_texts
from tournaments.leagues import seasons
from tournaments.models import Membership, Season, User


class Visitor:
    """A user, or an anonymous visitor, who reads pages and submits their forms."""

    def __init__(self, cast, user):
        self.cast, self.user = cast, user

    def read(self, path):
        return self.cast.browser(self.user).get(path).text

    def send(self, path, **fields):
        answer = self.cast.browser(self.user).post(path, fields)
        assert answer.status_code == 302, re.findall(
            r'class="(?:error|notice problem)"[^>]*>([^<]*)', answer.content.decode()
        )
        self.cast.tasks.run()
        return answer.url

    def to_do(self):
        return re.findall(r'<span class="button primary">([^<]+)', self.read("/my-matches/"))


@pytest.mark.slow
def test_a_season_from_its_first_night_to_the_next_season(cast, time_machine, monkeypatch):
    def at(moment):
        time_machine.move_to(moment.timestamp())
        cast.tasks.sweep()

    at(london("2026-10-01 12:00"))
    people, secretary = {}, Visitor(cast, cast.organiser)
    for name in ("Ann", "Bo", "Cy", "Di", "Wes", "Xan", "Yas", "Zoe"):
        user = User.objects.create_user(name, name=name)
        Membership.objects.create(club=cast.club, user=user)
        cast.player_of(user)
        people[name] = Visitor(cast, user)

    # The secretary sets up the season.
    plan = {"league": "Town League", "name": "2026–27", "entry_kind": "player", "tables": 1, "preset": "all-fours"}
    plan |= {
        "all-fours-target": 1,
        "match_kind": "best-of",
        "length": 1,
        "online": False,
        "play_offs": 0,
        "rated": "on",
    }
    plan |= {"starts_on": "2026-10-19", "weekday": 1, "match_time": "20:00", "time_zone": "Europe/London"}
    lists = secretary.send(
        "/clubs/red-lion/seasons/new/", **plan, movers=1, window_days=7, grace_minutes=15, at_deadline="effort"
    )
    top = Season.objects.get().divisions[0]
    entries = {f"name_{top.pk}": "Premier", f"entries_{top.pk}": "Ann @ The Lion\nBo @ The Lion\nCy @ The Bell\nDi"}
    secretary.send(lists, **entries, add="yes")
    lower = Season.objects.get().divisions[1]
    draft = secretary.send(
        lists, **entries, **{f"name_{lower.pk}": "First", f"entries_{lower.pk}": "Wes\nXan\nYas\nZoe"}
    )
    secretary.send(draft, blank_weeks="2026-11-03")
    home_page = secretary.send(draft, blank_weeks="2026-11-03", publish="yes")
    nights = sorted({match.starts_at for match in matches_of(top)})
    assert [f"{night.astimezone(UTC):%d %H}" for night in nights] == ["20 19", "27 20", "10 20"]
    cast.tasks.sweep()
    assert notice_texts(people["Ann"].user) == ["You have 3 new fixtures in Town League 2026–27, Premier"]

    def sides(match):
        return sorted(map(str, match.sides.all()))

    def report(match, reporter, winner):
        people[reporter].send(match.get_absolute_url(), games="1-0" if str(match.sides.all()[0]) == winner else "0-1")

    def on_paper(match):
        winner, loser = sides(match)
        report(match, winner, winner)
        assert people[loser].to_do()[0] == "Confirm the result"
        people[loser].send(
            re.search(r'action="([^"]+/confirm/[^"]+)"', people[loser].read(match.get_absolute_url()))[1]
        )

    # The first night: one match is postponed, one disputed, and the lower division plays online.
    postponed, disputed = matches_of(top, round=1)
    played_live, no_show = matches_of(lower, round=1)
    secretary.send(f"/matches/{postponed.pk}/postpone/")
    for match in (played_live, no_show):
        secretary.send(f"/matches/{match.pk}/move/", to="online")
    cast.tasks.sweep()
    at(nights[0] + timedelta(minutes=1))
    for name in sides(disputed):
        assert people[name].to_do() == ["Report the score"]
    for name in sides(disputed):
        report(disputed, name, name)
    assert secretary.to_do() == ["Settle the dispute"]
    secretary.send(f"/matches/{disputed.pk}/confirm/{entry_named(top, sides(disputed)[0]).pk}/")

    def sit_down(match, name):
        table = Table.objects.get(match=match)
        assert table.get_absolute_url() in people[name].read("/my-matches/")
        seats.arrive(table.pk, Person(people[name].user))
        return table

    # As in every other match, the first name in the alphabet wins. Otherwise three sides might finish level.
    dealer = [str(side) for side in played_live.sides.all()].index(sides(played_live)[1])
    hands = ["AH KH QH JH TH 2H", "3C 4C 5C 6C 7C 8C"]
    stack_deck(monkeypatch, deck(hands if dealer else hands[::-1], "8H", dealer), dealer)
    table, _ = (sit_down(played_live, name) for name in sides(played_live))
    play_game(cast, table, only=None)
    sit_down(no_show, sides(no_show)[0])
    at(nights[0] + timedelta(minutes=16))
    people[sides(no_show)[0]].send(f"/matches/{no_show.pk}/no-show/")
    assert [match.outcome for match in matches_of(lower, round=1)] == ["played", "walkover"]

    # The postponed match is rearranged between its sides, for after the clocks have gone back.
    one, other = (people[name] for name in sides(postponed))
    assert one.to_do() == ["Propose a time"]
    one.send(f"/matches/{postponed.pk}/time/", times="2026-10-29T19:30")
    assert other.to_do() == ["Answer the proposed times"]
    other.send(f"/matches/{postponed.pk}/time/{postponed.proposals.get().pk}/")
    assert "Thu 29 Oct 2026, 19:30 GMT" in Visitor(cast, None).read(f"/divisions/{top.pk}/?view=fixtures")

    at(nights[1] + timedelta(hours=2))
    for match in (*matches_of(top, round=2), *matches_of(lower, round=2)):
        on_paper(match)
    at(london("2026-10-29 22:00"))
    on_paper(postponed)

    # Zoe leaves after two of her three matches, so her results stand and the last is a walkover.
    people["Zoe"].send(f"/entries/{entry_named(lower, 'Zoe').pk}/withdraw/")
    at(nights[2] + timedelta(hours=2))
    for match in (*matches_of(top, state="ready"), *matches_of(lower, state="ready")):
        on_paper(match)
    assert [name for _, name in places(top)] == ["Ann", "Bo", "Cy", "Di"]
    assert [name for _, name in places(lower)] == ["Wes", "Xan", "Yas", "Zoe"]
    assert matches_of(lower, round=3, sides__entry__players__name="Zoe")[0].outcome == "walkover"
    assert "Close the season" in secretary.read(home_page)

    proposal = cast.browser(cast.organiser).get(f"{home_page}close/").context["form"]
    secretary.send(f"{home_page}close/", **{field.name: field.value() for field in proposal})
    following = seasons.with_competitions().get(name="2027–28")
    assert [{entry.name for entry in each.entries.all()} for each in following.divisions] == [
        {"Ann", "Bo", "Cy", "Wes"},
        {"Di", "Xan", "Yas"},
    ]
    secretary.send(f"/seasons/{following.pk}/fixtures/", publish="yes")
    assert matches_of(following.divisions[0])[0].starts_at == london("2027-10-19 20:00")
    assert "<span>Premier</span><b>Ann</b>" in Visitor(cast, None).read("/clubs/red-lion/leagues/")
