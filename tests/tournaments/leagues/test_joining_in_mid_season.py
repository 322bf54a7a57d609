"""A league that is already under way imports its fixtures and results from a spreadsheet."""

from datetime import date, timedelta

from tests.support.cast import matches_of, places
from tests.tournaments.leagues.scenes import draft_season, london, play_out
from tournaments.leagues import closing, seasons
from tournaments.leagues.scheduling import rescheduling
from tournaments.models import Import, Match, Result, Team
from tournaments.pairing.round_robin import round_robin


def fixtures_csv(weeks_played):
    """Return a CSV of two divisions of six over ten weeks, in which the earlier letter always wins."""
    rows = ["Div;Week;Date;Home;Away;Venue;Score"]
    for division, names in (("1", "ABCDEF"), ("Division 2", "UVWXYZ")):
        for planned in round_robin(6, legs=2):
            home, away = (names[slot.number - 1] for slot in planned.slots)
            night = date(2026, 9, 15) + timedelta(weeks=planned.round - 1)
            score = ("2-1" if home < away else "1-2") if planned.round <= weeks_played else ""
            rows.append(f"{division};{planned.round};{night:%d/%m/%Y};{home} Arms;{away} Arms;The {home};{score}")
    return "\n".join(rows)


def import_fixtures(cast, season, rows):
    owner = cast.browser(cast.owner)
    page = owner.post(
        "/clubs/red-lion/spreadsheets/",
        {"kind": "fixtures", "competition": f"season-{season.pk}", "rows": rows},
        follow=True,
    )
    form = page.context["form"]
    owner.post(page.request["PATH_INFO"], {name: form[name].value() or "" for name in form.fields} | {"confirm": "yes"})
    cast.tasks.sweep()
    return page.content.decode()


def test_a_league_comes_in_at_week_9_and_plays_on_to_promotion(cast, clock):
    clock("2026-11-08 12:00")
    season = draft_season(cast, "", "", starts_on=date(2026, 9, 15))
    preview = import_fixtures(cast, season, fixtures_csv(8))
    assert all(words in preview for words in ("30 fixtures in Division 1", "24 results in Division 2"))
    top, lower = seasons.reload_season(season).divisions
    assert places(top)[0] == (1, "A Arms")
    coming = matches_of(lower, state="ready")
    assert (len(coming), coming[0].starts_at, coming[0].venue) == (
        6,
        london("2026-11-10 20:00"),
        coming[0].sides.all()[0].entry.venue,
    )

    rescheduling.move_match(cast.owner, coming[0], london("2026-11-12 19:00"))
    assert "keeps its new date" in import_fixtures(cast, season, fixtures_csv(8))
    assert (Match.objects.count(), Result.objects.count(), Team.objects.count()) == (60, 48, 12)
    assert Match.objects.get(pk=coming[0].pk).starts_at == london("2026-11-12 19:00")
    clock("2026-11-18 12:00")
    import_fixtures(cast, season, fixtures_csv(9))
    for division in (top, lower):
        play_out(cast, division)
    following = closing.close_season(cast.owner, season, "Next")
    assert [(entry.name[0], entry.venue.name[-1]) for entry in following.divisions[0].entries.all()] == [
        (each, each) for each in "ABCDUV"
    ]


def test_an_unknown_division_is_named_and_an_import_can_be_undone(cast, clock):
    clock("2026-11-08 12:00")
    season = draft_season(cast, "", "")
    assert "the season has no “Premier”" in import_fixtures(
        cast, season, fixtures_csv(8).replace("\n1;1;", "\nPremier;1;")
    )
    assert Match.objects.count() == 0
    import_fixtures(cast, season, fixtures_csv(8))
    cast.browser(cast.owner).post(f"/imports/{Import.objects.get(state='done').pk}/undo/")
    cast.tasks.sweep()
    assert (
        Match.objects.count(),
        Result.objects.count(),
        Team.objects.count(),
        seasons.reload_season(season).state,
    ) == (
        0,
        0,
        0,
        "draft",
    )


def test_a_number_never_means_a_division_that_has_another_name(cast, clock):
    clock("2026-11-08 12:00")
    season = draft_season(cast, "", "")
    seasons.rename_division(cast.owner, season.divisions[0], "Premier")
    assert "the season has no “1”" in import_fixtures(cast, season, fixtures_csv(8))
