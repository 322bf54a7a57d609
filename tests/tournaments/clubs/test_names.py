"""The order of names, searching them, and telling namesakes apart."""

import re
from datetime import UTC, datetime

from tournaments.clubs.choice_fields import row_checkboxes_field, row_choice_field
from tournaments.competitions.entries import teams
from tournaments.models import Club, Team, Venue
from tournaments.models.collation import by_name, search
from tournaments.people import details

IN_ORDER = [
    *("adam", "Ann Lee", "Ann-Marie", "Anna", "Eli", "Émile", "Eve", "Łukasz", "Oakes", "O’Brien", "O'Connor"),
    *("Ødegaard", "Team 2", "Team 10", "Zoe", "Иван"),
]


def test_every_list_has_one_order(cast):
    mixed = sorted(IN_ORDER, reverse=True)
    cast.players(mixed)
    for model in (Team, Venue):
        model.objects.bulk_create(model(club=cast.club, name=name) for name in mixed)
    Club.objects.bulk_create(Club(name=name, slug=f"c{number}", is_sample=True) for number, name in enumerate(mixed))
    for rows in (cast.club.players, cast.club.teams, cast.club.venues, Club.objects.filter(is_sample=True)):
        assert list(rows.values_list("name", flat=True)) == IN_ORDER
    assert by_name(mixed) == IN_ORDER


def test_a_renamed_row_moves(cast):
    first, _ = cast.players(["Ann", "Bo"])
    first.name = "Zoe"
    first.save(update_fields=["name"])
    assert list(map(str, cast.club.players.all())) == ["Bo", "Zoe"]


def test_a_search_ignores_case_accents_and_the_shape_of_an_apostrophe(cast):
    found = {typed: search(IN_ORDER, typed) for typed in ("EMILE", "o'brien", "o’con", "obri", "lee ann", "lukasz")}
    assert list(found.values()) == [["Émile"], ["O’Brien"], ["O'Connor"], ["O’Brien"], ["Ann Lee"], ["Łukasz"]]
    cast.players(IN_ORDER)
    page = cast.browser(None).get("/clubs/red-lion/players/?name=emile").text
    assert re.findall(r'class="grow" href="/players/\d+/">(.*?)<', page) == ["Émile"]


def test_pickers_tell_namesakes_apart_by_what_anyone_may_see(cast, django_assert_num_queries):
    first, second, third, bo = cast.players(["Ann Lee", "Ann Lee", "ann lee", "Bo King"])
    details.change_player(cast.owner, third, email="secret@example.org", number="4321")
    teams.save_team(cast.owner, Team(club=cast.club), "Swan", [first], None)
    cast.friendly(second, bo, played_at=datetime(2025, 5, 3, 12, tzinfo=UTC))
    expected = ["Ann Lee (1, Swan)", "Ann Lee (2, last played 3 May 2025)", "ann lee (3, no rated games)", "Bo King"]

    everyone = list(cast.club.players.all())
    with django_assert_num_queries(1):
        for field in (row_choice_field(everyone, blank=None), row_checkboxes_field(everyone)):
            assert [label for _, label in field.choices] == expected
    entries = cast.draft([[second, bo]]).entries.all()
    assert row_checkboxes_field(entries).choices[0][1] == f"{expected[1]} & Bo King"
    for path in ("/clubs/red-lion/players/", "/clubs/red-lion/members/", "/clubs/red-lion/results/new/"):
        page = cast.browser(cast.organiser).get(path).text
        assert [label for label in expected if label in page] == expected, path


def test_adding_a_namesake_says_so(cast):
    cast.players(["Ann Lee"])
    page = cast.browser(cast.owner).post("/clubs/red-lion/players/", {"name": "Bo\nAnn Lee"}, follow=True).text
    assert "Added 2 players. The list now has more than one Ann Lee." in page
