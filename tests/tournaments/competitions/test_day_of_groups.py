"""A day of groups whose groups or fixtures an organiser chooses, by hand or with a spreadsheet."""

import csv
import re
from collections import Counter
from pathlib import Path

import pytest

from core.errors import Conflict
from tests.support.cast import describe_match, entry_named, matches_of, placings_of
from tests.tournaments.competitions.scenes import enter_together
from tournaments.competitions.draw import drafts, groups, taking_back
from tournaments.competitions.entries import registration, withdrawals
from tournaments.competitions.matches.in_play import InPlay
from tournaments.competitions.progress.later_matches import ChoiceNeeded
from tournaments.hall import desk
from tournaments.models import Competition
from tournaments.pairing.ranking.schemes import READY_MADE

UNITY = Path(__file__).resolve().parents[4] / "shared" / "data" / "unity-2024.csv"
needs_unity = pytest.mark.skipif(not UNITY.exists(), reason="needs the real results in ../shared")
CARIBBEAN = READY_MADE["caribbean"]
DAY = {"format": "round-robin", "scheme": CARIBBEAN.scheme, "match_rule": CARIBBEAN.match_rule, "rated": False}
TOP_EIGHT = [
    *("Socosa 51–23", "New Millennium 51–37", "Game of Thrones 50–42", "Why Worry 49–36"),
    *("Untouchables 48–46", "Raiders 47–45", "Carib 47–47", "Gamblers 47–48"),
]
UNITY_GROUPS = [
    {"Game of Thrones", "Untouchables", "Just For You"},
    {"Carib", "Gamblers", "Raiders"},
    {"Air Force One", "New Jersey United", "Strikers", "Guyana"},
    {"New Millennium", "Why Worry", "Unity", "Montreal"},
    {"Original Eagles", "Trini Rebels", "Socosa", "Black Eagles"},
]
#: Two groups of three, whose spare teams meet.
SHEET = "round,side a,side b,games a,games b\n1,A,B,17,9\n1,C,D,17,3\n1,E,F,,\n2,A,C,,\n2,B,E,,\n2,D,F,,\n"
LAST_ROUND = "3,B,C,,\n3,A,F,,\n3,D,E,,\n"


def grouped(day):
    entries = list(day.entries.filter(waiting=False))
    return [{entry.name for entry in entries if entry.group == group} for group in range(1, day.options.groups + 1)]


def choose(cast, day, *names):
    chosen = {entry_named(day, name).pk: group for group, members in enumerate(names, 1) for name in members}
    groups.set_groups(cast.owner, day, chosen)


def team_day(cast, **plan):
    return cast.draft(**DAY | {"entry_kind": "team", "preset": CARIBBEAN.preset, "rounds": 3, "places": (1, 8)} | plan)


def top_eight(cast, day):
    table = cast.api(cast.owner).ok("GET", f"/competitions/{day.pk}/standings?group=0")["items"]
    return [f"{row['name']} {row['games_for']}–{row['games_against']}" for row in table[:8]]


def going_on(cast, day):
    table = cast.browser(None).get(f"/competitions/{day.pk}/?view=table").text
    return re.findall(r'>(\w+) <span role="img" aria-label="goes on">', table)


class TestGroupsByHand:
    def test_they_outlast_a_new_entry_a_no_show_and_taking_the_draw_back(self, cast):
        *field, late = cast.players("ABCDEFG")
        day = cast.draft(field, groups=2, rounds=2, places=(1, 2), **DAY)
        choose(cast, day, "ABCD")
        registration.enter(cast.owner, day, [late])
        registration.set_absent(cast.owner, entry_named(day, "D"))
        drafts.publish_draw(cast.owner, day)
        registration.admit(cast.owner, entry_named(day, "D"))
        assert grouped(day) == [set("ABCD"), set("EFG")]
        taking_back.take_back_draw(cast.owner, day)
        drafts.publish_draw(cast.owner, day)
        assert grouped(day) == [set("ABCD"), set("EFG")]

    def test_the_page_starts_from_the_draft_and_refuses_a_group_of_one(self, cast):
        day = cast.draft(cast.players("ABCDEF"), groups=2, rounds=3, places=(1, 2), **DAY)
        drafts.make_draft(cast.owner, day)
        browser, page = cast.browser(cast.owner), f"/competitions/{day.pk}/groups/"
        form = browser.get(page).context["form"]
        assert [field.initial for field in form] == [1, 2, 2, 1, 1, 2]
        refused = browser.post(page, dict(zip(form.fields, "111112", strict=True)))
        assert "Each group needs at least 2 entries, and one would have 1." in refused.text
        assert browser.post(page, dict(zip(form.fields, "111122", strict=True))).url.endswith("/draft/")
        drafts.publish_draw(cast.owner, day)
        assert grouped(day) == [set("ABCD"), set("EF")]
        assert Counter(match.round for match in matches_of(day, stage__number=1)) == {1: 3, 2: 3, 3: 3}

    def test_the_api_refuses_what_cannot_be(self, cast):
        day, api = cast.draft(cast.players("ABCD"), groups=2, places=(1, 2), **DAY), cast.api(cast.owner)
        a, b, c, d = day.entries.values_list("pk", flat=True)
        for sent, why in (([[a], [a]], "only once"), ([[a], [], [b]], "has 2 groups"), ([[d + 1]], "only entries")):
            assert why in api("PUT", f"/competitions/{day.pk}/groups", {"groups": sent}).json()["detail"]
        api.ok("PUT", f"/competitions/{day.pk}/groups", {"groups": [[c, d]]})
        api.ok("POST", f"/competitions/{day.pk}/start")
        assert grouped(day) == [set("CD"), set("AB")]
        assert api("PUT", f"/competitions/{day.pk}/groups", {"groups": []}).status_code == 409

    def test_a_draft_that_has_only_an_order_is_published_as_it_was_shown(self, cast):
        day = cast.draft(cast.players("ABCDEF"), groups=2, rounds=3, places=(1, 2), **DAY)
        Competition.objects.filter(pk=day.pk).update(draft={"order": [entry_named(day, name).pk for name in "FEDCBA"]})
        drafts.publish_draw(cast.owner, day)
        assert (grouped(day), len(matches_of(day, stage__number=1))) == ([set("FCB"), set("EDA")], 9)


def test_a_team_that_comes_after_the_first_calls_can_still_be_let_in(cast):
    *field, late = cast.players("ABCDEFG")
    day = cast.started(field, groups=2, rounds=3, places=(1, 4), **DAY)
    desk.set_up_hall(cast.owner, day, 3, None)
    cast.tasks.run()
    with pytest.raises(InPlay, match="stop a match"):
        registration.enter(cast.owner, day, [late])
    registration.enter(cast.owner, day, [late], interrupt=True)
    cast.tasks.run()
    tables = [frozenset(map(str, match.sides.all())) for match in matches_of(day, stage__number=1)]
    assert Counter(name for table in set(tables) for name in table) == dict.fromkeys([*"ABCDEFG", "Bye"], 3)
    assert day.hall.calls.filter(ended_at=None, match__sides__entry__players=late).count() == 1


def test_the_top_of_the_whole_table_go_on_through_a_withdrawal_and_a_correction(cast):
    day = cast.draft(cast.players("ABCDEF"), groups=2, rounds=2, places=(1, 2), **DAY)
    choose(cast, day, "ABC", "DEF")
    drafts.publish_draw(cast.owner, day)
    first = matches_of(day, stage__number=1)
    assert [describe_match(match) for match in first] == ["B v C", "E v F", "A v D", "A v B", "D v E", "C v F"]
    assert going_on(cast, day) == []
    enter_together(cast, dict(zip(first, [[17, 16], [17, 1], [17, 2], [15, 17], [17, 3]], strict=False)))
    assert going_on(cast, day) == ["B", "A"]
    withdrawals.withdraw(cast.owner, entry_named(day, "F"))
    assert going_on(cast, day) == ["B", "C"]
    # B has 34 games, C has 33 with its walkover, and A has 32. Both finalists are from one group.
    (final,) = matches_of(day, stage__number=2)
    assert describe_match(final) == "B v C"
    cast.enter(final, [17, 5])
    # This leaves A and C level on games won, and C stays ahead by having lost 17 games to A's 19.
    cast.enter(first[0], [17, 15])
    with pytest.raises(ChoiceNeeded):
        cast.enter(first[0], [17, 14])
    cast.enter(first[0], [17, 14], later="void")
    assert describe_match(final) == "B v A"


class TestASpreadsheetAsTheDraw:
    def test_it_gives_the_groups_and_fixtures_and_can_be_undone(self, cast):
        day = team_day(cast, groups=2, places=(1, 4))
        job = cast.imported("fixtures", SHEET + LAST_ROUND, day)
        assert grouped(day) == [set("ABC"), set("DEF")]
        assert [describe_match(match) for match in matches_of(day, group=0)] == ["C v D", "B v E", "A v F"]
        assert (len(matches_of(day, state="done")), len(matches_of(day, stage__number=2))) == (2, 3)
        assert cast.upload("fixtures", SHEET + LAST_ROUND, day).report["additions"] == []
        cast.undo(job)
        day.refresh_from_db()
        assert (day.state, day.stages.count(), day.entries.count(), cast.club.teams.count()) == ("draft", 0, 0, 0)

    def test_a_column_names_the_groups_and_an_odd_field_gets_its_byes(self, cast):
        day = team_day(cast, groups=2, rounds=2, places=(1, 2))
        sheet = "round,division,side a,side b\n1,North,A,B\n1,South,D,E\n2,North,A,C\n2,,B,D\n"
        cast.imported("fixtures", sheet, day, {"division": "*"})
        assert grouped(day) == [set("ABC"), set("DE")]
        assert [describe_match(match) for match in matches_of(day, outcome="bye")] == ["C v Bye", "E v Bye"]

    @pytest.mark.parametrize(
        ("rest", "count", "fault"),
        [
            ("", 2, "A and B have no match in round 3"),
            ("3,A,B,,\n3,C,F,,\n3,D,E,,\n", 2, "Row 8, column B (side a): A v B is a rematch"),
            ("3,B,C,,\n3,B,F,,\n3,D,E,,\n", 2, "Row 9, column A (round): B already has a match in round 3"),
            (LAST_ROUND + "4,A,D,,\n", 2, "has rounds 1 to 3"),
            (LAST_ROUND.replace("E", "Ee"), 2, "Row 10: “Ee” has 1 match in the file, and others have 3"),
            (LAST_ROUND, 3, "does not show which are the 3 groups"),
        ],
    )
    def test_one_that_does_not_fit_the_format_is_refused(self, cast, rest, count, fault):
        report = cast.upload("fixtures", SHEET + rest, team_day(cast, groups=count)).report
        assert (fault in report["faults"][0], report["file_at_fault"]) == (True, True), report["faults"]

    def test_an_entry_that_it_leaves_out_is_named(self, cast):
        day = team_day(cast, groups=2)
        registration.enter(cast.owner, day, title="Latecomers")
        assert "Latecomers has entered" in cast.upload("fixtures", SHEET + LAST_ROUND, day).report["faults"][0]


@needs_unity
def test_the_unity_sheet_is_a_day_of_groups_and_gives_its_top_eight(cast):
    day = team_day(cast, groups=5)
    cast.imported("fixtures", UNITY.read_bytes(), day)
    assert (grouped(day), top_eight(cast, day)) == (UNITY_GROUPS, TOP_EIGHT)
    assert [match.round for match in matches_of(day, group=0)] == [1, 2, 3]
    assert {describe_match(match) for match in matches_of(day, stage__number=2, state="ready")} == {
        *("Socosa v Gamblers", "New Millennium v Carib", "Game of Thrones v Raiders", "Why Worry v Untouchables")
    }


@needs_unity
def test_choosing_the_groups_and_swapping_within_them_reaches_the_unity_draw(cast):
    day, rows = team_day(cast, groups=5), list(csv.DictReader(UNITY.read_text().splitlines()))
    ids = {name: registration.enter(cast.owner, day, title=name).pk for group in UNITY_GROUPS for name in sorted(group)}
    choose(cast, day, *UNITY_GROUPS)
    drafts.make_draft(cast.owner, day)
    slots = [
        ["Just For You", "Game of Thrones", "Untouchables"],
        ["Carib", "Gamblers", "Raiders"],
        ["Air Force One", "Strikers", "Guyana", "New Jersey United"],
        ["New Millennium", "Montreal", "Unity", "Why Worry"],
        ["Socosa", "Trini Rebels", "Original Eagles", "Black Eagles"],
    ]
    for group, names in enumerate(slots):
        for slot, name in enumerate(names):
            if (holder := day.draft["groups"][group][slot]) != ids[name]:
                drafts.swap_entries(cast.owner, day, holder, ids[name])
    drafts.publish_draw(cast.owner, day)
    assert {(match.round, frozenset(map(str, match.sides.all()))) for match in matches_of(day, stage__number=1)} == {
        (int(row["round"]), frozenset((row["side a"], row["side b"]))) for row in rows
    }
    cast.imported("fixtures", UNITY.read_bytes(), day)
    assert top_eight(cast, day) == TOP_EIGHT
    assert {placing.entry.name for placing in placings_of(day) if placing.still_in} == {
        line.rpartition(" ")[0] for line in TOP_EIGHT
    }
    with pytest.raises(Conflict, match="has a result"):
        taking_back.take_back_draw(cast.owner, day)
