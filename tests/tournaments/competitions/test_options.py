"""Every setting of a competition either takes effect or is refused with the reason."""

import pytest

from core.errors import Conflict
from tests.support.cast import matches_of
from tournaments.competitions import setup
from tournaments.competitions.draw import drafts
from tournaments.competitions.progress import organiser_changes
from tournaments.models import Competition
from tournaments.pairing.formats import Options, check_entry_count

FORMATS = set(Competition.Format.values)
TABLES = FORMATS - {"knockout", "double-knockout", "duplicate"}
TWO_SIDED = FORMATS - {"three-handed", "drive", "progressive-drive", "duplicate"}
#: Each setting, and the formats in which it means something.
SETTINGS = [
    ({"third_place": True}, {"knockout"}),
    ({"plate": True}, {"knockout"}),
    ({"third_place": True, "plate": True, "qualifiers": 4}, TWO_SIDED),
    ({"groups": 2, "places": [1, 4], "consolation": True}, TWO_SIDED),
    ({"groups": 2}, set()),
    ({"deals": 4, "against": "entries"}, {"duplicate"}),
    ({"consolation": True}, set()),
    ({"legs": 2}, {"round-robin"}),
    ({"rounds": 3}, TABLES),
    ({"rounds": 3, "legs": 2}, set()),
    ({"rank_by": ["wins"]}, TABLES),
    ({"points": {"win": 3}}, TABLES),
    ({"tables": 2, "entry_kind": "team"}, TWO_SIDED),
    ({"tables": 2, "entry_kind": "player"}, set()),
    ({"timed": True, "turn_seconds": 60}, set()),
    ({"turn_seconds": 0, "reserve_seconds": 60}, set()),
    ({"cap": 8, "confirm_hours": 2, "turn_seconds": 60}, FORMATS),
]
FORM = {"name": "Cup", "preset": "all-fours", "entry_kind": "player", "match_kind": "best-of", "online": "False"}


def test_the_api_accepts_a_setting_only_where_it_has_an_effect(cast):
    api = cast.api(cast.owner)
    for setting, formats in SETTINGS:
        body = {"name": "Cup", "preset": "all-fours"} | setting
        answers = {each: api("POST", "/clubs/red-lion/competitions", body | {"format": each}) for each in FORMATS}
        assert {each: answer.status_code for each, answer in answers.items()} == {
            each: 201 if each in formats else 422 for each in FORMATS
        }, setting


@pytest.mark.parametrize(
    ("format", "kept"),
    [
        ("knockout", Options(third_place=True, plate=True)),
        ("swiss", Options(rounds=3)),
        ("round-robin", Options(rounds=3)),
    ],
)
def test_the_form_stores_only_the_fields_that_it_showed(cast, format, kept):
    filled_in = FORM | {"format": format, "third_place": "on", "plate": "on", "tables": 3, "rounds": 3, "groups": 4}
    cast.browser(cast.owner).post("/clubs/red-lion/competitions/new/", filled_in)
    assert Competition.objects.get().options == kept


@pytest.mark.parametrize(
    ("fields", "reason"),
    [({"rounds": 3, "home_and_away": "on"}, "has no rematch"), ({"then": "places"}, "Say how many go through")],
)
def test_the_form_refuses_what_it_cannot_honour(cast, fields, reason):
    page = cast.browser(cast.owner).post("/clubs/red-lion/competitions/new/", FORM | {"format": "round-robin"} | fields)
    assert (reason in page.text, Competition.objects.count()) == (True, 0)


def test_rounds_can_be_set_until_a_round_robin_is_drawn(cast):
    league, api = cast.draft(cast.players(6), format="round-robin"), cast.api(cast.owner)
    api.ok("PATCH", f"/competitions/{league.pk}/scheme", {"rounds": 2})
    drafts.publish_draw(cast.owner, league)
    refused = api("PATCH", f"/competitions/{league.pk}/scheme", {"rounds": 3})
    assert (len(matches_of(league)), refused.status_code) == (6, 409)


def test_what_a_drawn_knockout_could_not_use_is_refused(cast):
    *field, late = cast.players(4)
    cup, api = cast.started(field), cast.api(cast.owner)
    answers = [
        api("PATCH", f"/competitions/{cup.pk}/scheme", {"rank_by": ["wins"]}),
        api("POST", f"/entries/{cup.entries.first().pk}/deductions", {"points": 1, "reason": "Late"}),
        api("POST", f"/competitions/{cup.pk}/entries", {"players": [late.pk], "seed": 9}),
    ]
    assert [answer.json()["detail"] for answer in answers] == [
        *["Cup is a knockout, so it has no table."] * 2,
        "seed: The draw has been made, so a late entry cannot be seeded.",
    ]


def test_an_event_stored_with_a_setting_of_no_effect_can_be_copied(cast):
    swiss = cast.draft(format="swiss")
    swiss.option_values |= {"legs": 2, "plate": True, "cap": 8}
    assert setup.create_competition(cast.owner, cast.club, setup.current_settings(swiss)).options == Options(cap=8)


def test_an_event_has_a_limit_on_its_matches():
    check_entry_count("round-robin", Options(legs=2), 64)
    check_entry_count("round-robin", Options(groups=128, qualifiers=1), 1024)
    check_entry_count("swiss", Options(), 1024)
    with pytest.raises(Conflict, match="64,512 matches, and an event has at most 6,000"):
        check_entry_count("round-robin", Options(groups=16, qualifiers=2, legs=2), 1024)
    with pytest.raises(Conflict, match="at most 6,000"):
        check_entry_count("swiss", Options(rounds=99), 1024)


def test_fixtures_that_are_added_stop_at_the_same_limit(cast, monkeypatch):
    monkeypatch.setattr("tournaments.pairing.formats.MAX_MATCHES", 1)
    league = cast.started(cast.players(2), format="own-fixtures")
    ids = [entry.pk for entry in league.entries.all()]
    organiser_changes.add_fixture(cast.owner, league, 1, ids)
    with pytest.raises(Conflict, match="would make 2 matches"):
        organiser_changes.add_fixture(cast.owner, league, 2, ids)
