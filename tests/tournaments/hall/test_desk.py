"""Checking in, walk-ins, drawing partners and repeating an event."""

import re
from datetime import date

import pytest
from django.utils import timezone

from core.errors import Conflict
from tests.support.cast import entry_named, matches_of
from tests.support.concurrency import run_concurrently
from tests.tournaments.hall.scenes import at_tables, in_a_hall, under_way
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import registration, teams, withdrawals
from tournaments.hall import desk, next_event, table_calls
from tournaments.hall.typed_names import starts_words_of
from tournaments.models import Competition, Entry, Team

SCRIPT = {"X-Requested-With": "fetch"}


def marks(competition):
    """Return each entry's marks by its name: H if it is here, P if it has paid and A if it is absent."""
    return {e.name: "H" * e.checked_in + "P" * e.paid + "A" * e.absent for e in competition.entries.all()}


def seen_on(page, action):
    return re.search(rf'action="[^"]*{action}".*?name="seen" value="([^"]*)"', page, re.DOTALL)[1]


class Desk:
    """An organiser's browser at one event's desk."""

    def __init__(self, cast, competition):
        self.client, self.path = cast.browser(cast.owner), f"/competitions/{competition.pk}/"

    def read(self):
        return self.client.get(f"{self.path}desk/").text

    def post(self, path, **fields):
        return self.client.post(path if path[0] == "/" else self.path + path, fields, follow=True).text

    def add(self, names, **fields):
        return self.post("desk/", names=names, **fields)


@pytest.mark.parametrize(
    ("typed", "name", "fits"),
    [
        ("Ian Ali", "Brian Ali", False),
        ("ali bri", "Brian Ali", True),
        ("Ann A", "Ann Lee", False),
        ("a ann", "Ann Ali", True),
        ("emile o'b", "Émile O’Brien", True),
        ("-", "Ann Lee", False),
    ],
)
def test_each_typed_word_must_start_a_different_word_of_the_name(typed, name, fits):
    assert starts_words_of(typed, name) == fits


def test_adding_part_of_a_known_name_asks_first_and_a_new_name_does_not(cast):
    brian, ann, flo, emile = cast.players(["Brian Ali", "Ann Lee", "Flo Best", "Émile Roy"])
    competition = in_a_hall(cast, [[ann, flo]], 2, entry_kind="pair")
    at_desk = Desk(cast, competition)
    at_desk.add("Ian Ali & Ann Best")
    before = cast.club.players.count()

    assert "Who is “Bri”?" in at_desk.add("Zed New & Bri", paid="on")
    assert "Who is “Roy”?" in at_desk.add("Bri & Roy", **{"who-0": brian.pk, "who-1": ann.pk})
    assert cast.club.players.count() == before
    at_desk.add("Bri & Roy", paid="on", **{"who-0": brian.pk, "who-1": "new"})
    assert "Émile Roy is waiting for a partner" in at_desk.add("emile roy")
    assert marks(competition) == {"Ann Lee & Flo Best": "", "Ann Best & Ian Ali": "H", "Brian Ali & Roy": "HP"}
    assert [single.player for single in desk.unpaired_singles(competition.hall)] == [emile]


def test_the_desk_asks_which_of_two_namesakes_has_come(cast):
    _, second = cast.players(["Ann Lee", "Ann Lee"])
    at_desk = Desk(cast, competition := in_a_hall(cast, [], 2, entry_kind="player"))
    assert re.findall(r">(Ann Lee \(\d)", at_desk.add("Ann Lee")) == ["Ann Lee (1", "Ann Lee (2"]
    at_desk.add("Ann Lee", **{"who-0": second.pk})
    assert list(competition.entries.get().players.all()) == [second]


def test_a_players_name_checks_in_their_team_and_never_makes_one_unasked(cast):
    ann, bo, _ = cast.players(["Ann Lee", "Bo King", "Cy Dunn"])
    competition = in_a_hall(cast, [], 2, entry_kind="team")
    registration.enter(cast.owner, competition, [ann, bo], title="Jack Hangers")
    low = teams.save_team(cast.owner, Team(club=cast.club), "Low Riders", [], None)
    at_desk = Desk(cast, competition)
    assert "Checked in: Jack Hangers." in at_desk.add("bo king", paid="on")
    assert "in no team’s squad" in at_desk.add("Cy Dunn")
    assert "Low Riders</button>" in at_desk.add("Low")
    for name, answer in (("Low", {"who-0": low.pk}), ("Gift Horses", {}), ("jack hangers", {})):
        at_desk.add(name, **answer)
    assert (marks(competition), Team.objects.count()) == (
        {"Jack Hangers": "HP", "Low Riders": "H", "Gift Horses": "H"},
        3,
    )


def test_a_script_is_told_plainly_whether_a_mark_was_saved(cast):
    competition = under_way(cast, cast.players("ABC"), 2, format="swiss")
    a, c = entry_named(competition, "A"), entry_named(competition, "C")
    desk.mark_entry(cast.owner, c, checked_in=True)
    withdrawals.withdraw(cast.owner, c)

    def send(user, entry, **fields):
        return cast.browser(user).post(f"/entries/{entry.pk}/mark/", fields, headers=SCRIPT).status_code

    assert send(None, a, paid="yes") in (302, 401)
    assert [send(cast.scorer, a, paid="perhaps"), send(cast.scorer, a), send(cast.scorer, c, checked_in="yes")] == [
        422,
        422,
        409,
    ]
    assert [send(cast.scorer, a, checked_in="yes", paid="yes") for _ in "12"] == [204, 204]
    assert "1 of 2 here · 1 paid" in Desk(cast, competition).read()


def test_no_shows_are_kept_with_their_marks_and_come_back_in_a_tap(cast):
    competition = in_a_hall(cast, cast.players("ABCDE"), 2, format="swiss", rounds=3)
    at_desk, late = Desk(cast, competition), entry_named(competition, "E")
    for name in "ABCD":
        at_desk.add(name)
    desk.mark_entry(cast.owner, late, paid=True)
    at_desk.post("hall/draw/", seen=seen_on(at_desk.read(), "hall/draw/"))
    with pytest.raises(Conflict, match="Check in at the desk"):
        desk.check_self_in(late.players.get(), late)
    drafts.publish_draw(cast.owner, competition)
    assert (marks(competition)["E"], len(matches_of(competition))) == ("PA", 2)

    assert "They start in round 2." in at_desk.post(f"/entries/{late.pk}/mark/", checked_in="yes")
    assert marks(competition)["E"] == "HP"
    assert "Starting in round 2:</b> E" in at_desk.client.get(f"{at_desk.path}board/").text


def test_someone_whose_partner_never_came_can_play_with_another_and_is_known_to_have_paid(cast):
    a, b, c, d, e, f = cast.players("ABCDEF")
    competition = in_a_hall(cast, [[a, b], [c, d], [e, f]], 2, entry_kind="pair")
    desk.mark_entry(cast.owner, entry_named(competition, "A & B"), paid=True)
    at_desk = Desk(cast, competition)
    for name in "CE":
        at_desk.add(name)
    desk.close_desk(cast.owner, competition)
    assert "A has paid" in at_desk.add("A & G")
    assert [(str(each), each.checked_in, each.paid) for each in desk.unpaired_singles(competition.hall)] == [
        ("B", False, True)
    ]


def test_a_stale_page_drops_nobody_whom_it_did_not_name_and_keeps_another_desks_pin(cast):
    competition = in_a_hall(cast, cast.players("ABC"), 3)
    at_desk, a = Desk(cast, competition), entry_named(competition, "A")
    for name in "ABC":
        page = at_desk.add(name)
    registration.enter(cast.owner, competition, cast.players("D"))
    table_calls.pin_entry(cast.organiser, a, 2)
    assert "changed while you had the page open" in at_desk.post("hall/draw/", seen=seen_on(page, "hall/draw/"))
    pin = f"/entries/{a.pk}/pin/"
    assert "changed while you had the page open" in at_desk.post(pin, table=1, seen=seen_on(page, pin))
    assert "Give a table from 1 to 3." in at_desk.post(pin, table=4)
    assert (marks(competition)["D"], Entry.objects.get(pk=a.pk).pinned_table) == ("", 2)


def test_the_desk_pairs_those_who_came_alone_and_invites_everyone_again(cast):
    a, b, c, d = cast.players("ABCD")
    competition = in_a_hall(cast, [[a, b], [c, d]], 4, entry_kind="pair", cap=3, name="Club Night")
    for names in ("b and a", "E", "F", "G", "E", "H & I"):
        desk.check_in_by_name(cast.owner, competition, names)
    (drawn,) = desk.draw_partners(cast.owner, competition)
    assert (drawn.name, drawn.waiting, list(map(str, desk.unpaired_singles(competition.hall)))) == (
        "E & F",
        True,
        ["G"],
    )
    desk.close_desk(cast.owner, competition)
    drafts.publish_draw(cast.owner, competition)
    assert {entry.name for entry in competition.entries.filter(waiting=False)} == {"A & B", "H & I", "E & F"}

    again = next_event.repeat_event(cast.owner, competition)
    assert (again.name, again.hall.tables, again.options.cap) == ("Club Night 2", 4, 3)
    assert marks(again) == {"A & B": "", "H & I": "", "C & D": ""}
    expected = {str(single): single for single in desk.unpaired_singles(again.hall)}
    assert {name: single.checked_in for name, single in expected.items()} == dict.fromkeys("EFG", False)
    at_desk = Desk(cast, again)
    at_desk.post("hall/mark-single/", single=expected["G"].pk, checked_in="yes")
    assert "It takes two who have come alone" in at_desk.post("hall/partners/")
    at_desk.add("E")
    assert "Drawn together: E &amp; G." in at_desk.post("hall/partners/")


def test_same_as_last_time_makes_one_event_however_often_it_is_pressed(cast):
    today = timezone.localdate()
    competition = under_way(cast, cast.players("AB"), 1, name=f"Swiss {today}")
    first, second = run_concurrently(
        *[lambda: next_event.repeat_event(cast.owner, Competition.objects.get(pk=competition.pk))] * 2
    )
    assert (first, Competition.objects.count()) == (second, 2)
    assert (date.fromisoformat(first.name.removeprefix("Swiss ")) - today).days == 7


def test_the_desk_remembers_which_half_of_a_pair_has_paid(cast):
    competition = in_a_hall(cast, [], 2, preset="trinidad", entry_kind="pair")
    for name, paid in (("Lee, Tom", True), ("Lee, Tom", False), ("Uma", False)):
        desk.check_in_by_name(cast.owner, competition, name, paid)
    (pair,) = desk.draw_partners(cast.owner, competition)
    page = Desk(cast, competition).read()
    assert (pair.paid, "Lee, Tom has paid" in page, "Waiting for a partner" in page) == (False, True, False)
    desk.check_in_by_name(cast.owner, competition, "Vic", paid=True)
    desk.check_in_by_name(cast.owner, competition, "Wes", paid=True)
    assert desk.draw_partners(cast.owner, competition)[0].paid


def test_someone_who_comes_too_late_for_the_last_round_is_told_so(cast):
    competition = under_way(cast, cast.players("AB"), 2, format="swiss")
    assert "so they have no match" in Desk(cast, competition).add("Zed")


def test_a_late_arrival_stops_no_match_in_play_without_asking(cast):
    competition = under_way(cast, cast.players("ABC"), 2)
    cast.beat(competition, "B", "C")
    cast.tasks.run()
    at_desk = Desk(cast, competition)
    assert "A match is in play" in at_desk.add("D")
    assert (list(marks(competition)), cast.club.players.filter(name="D").exists()) == (["A", "B", "C"], False)
    assert "Checked in: D." in at_desk.add("D", interrupt="yes")
    cast.tasks.run()
    assert list(at_tables(competition).values()) == ["A v D"]
