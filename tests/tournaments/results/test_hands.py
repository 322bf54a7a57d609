"""Matches of a set number of hands, on paper."""

from importlib import import_module

import pytest
from django.apps import apps

from core.errors import Invalid
from tests.support.cast import describe_match, entry_named, match_between, matches_of, placings_of
from tests.support.rating_changes import rating_changes
from tests.tournaments.hall.scenes import at_tables, under_way
from tests.tournaments.hall.test_scorepads import SUBMIT, Phone
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import registration
from tournaments.competitions.progress import organiser_changes
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings.honours import side_honours
from tournaments.models import Result
from tournaments.pairing.match_rules import MatchRule
from tournaments.pairing.ranking.schemes import Scheme
from tournaments.results import reports
from tournaments.results.match_score import GameScore, Score
from tournaments.results.win_chances import estimate_chances

SETBACK = {"preset": "setback", "match_rule": MatchRule("hands", 8)}


def score(cast, competition, **points):
    """Enter or correct the points of the latest match between two entries, given by name."""
    match = [each for each in matches_of(competition) if set(map(str, each.sides.all())) == set(points)][-1]
    cast.enter(match, points=[points[str(side)] for side in match.sides.all()])
    return match


def totals(competition, criterion="game_points_for"):
    return [(each.entry.name, each.table.value(each.entry.id, criterion)) for each in placings_of(competition)]


def test_a_night_through_the_api(cast):
    api, (ann, bo) = cast.api(cast.owner), cast.players(["Ann", "Bo"])
    body = {"name": "Night", "format": "round-robin", "preset": "setback", "hands": 8}
    night = api.ok("POST", "/clubs/red-lion/competitions", body | {"rank_by": ["game_point_difference"]})
    assert (night["match_kind"], night["match_length"]) == ("hands", 8)
    home, away = (api.ok("POST", f"/competitions/{night['id']}/entries", {"players": [p.pk]})["id"] for p in (ann, bo))
    api.ok("POST", f"/competitions/{night['id']}/start")
    (match,) = api.ok("GET", f"/competitions/{night['id']}/matches")["items"]

    def enter(**points):
        api.ok("PUT", f"/matches/{match['id']}/result", {"points": [points[f"e{pk}"] for pk in match["entries"]]})
        cast.tasks.run()
        table = api.ok("GET", f"/competitions/{night['id']}/standings")["items"]
        figures = [(row["place"], row["name"], row["game_points_for"], row["game_point_difference"]) for row in table]
        return api.ok("GET", f"/matches/{match['id']}"), sorted(figures)

    done, table = enter(**{f"e{home}": -3, f"e{away}": 14})
    assert (done["state"], done["winner"], sorted(done["points"])) == ("done", away, [-3, 14])
    assert table == [(1, "Bo", 14, 17), (2, "Ann", -3, -17)]
    assert cast.ratings() == {"Ann": 1482.5, "Bo": 1517.5}

    done, table = enter(**{f"e{home}": 9, f"e{away}": 9})
    assert (done["state"], done["winner"], done["games"]) == ("done", None, [0, 0])
    assert table == [(1, "Ann", 9, 0), (1, "Bo", 9, 0)]
    rated = api.ok("GET", "/clubs/red-lion/ratings?pool=singles")["items"]
    assert [(row["rating"], row["games"]) for row in rated] == [(1500, 1), (1500, 1)]


def test_level_points_are_one_drawn_game_for_the_ratings(cast):
    (strong,), (weak,) = cast.players(["Strong"], rating=1700), cast.players(["Weak"])
    body = {"sides": [[strong.pk], [weak.pk]], "points": [-2, -2]}
    result = cast.api(cast.owner).ok("POST", "/clubs/red-lion/results", body)
    cast.tasks.run()
    assert (result["games"], result["points"]) == ([0, 0], [-2, -2])
    # K is 35, and the stronger player was expected to score 0.76.
    assert cast.ratings() == {"Strong": 1690.91, "Weak": 1509.09}
    assert {(each.games, each.won, each.outcome) for each in rating_changes()} == {(1, 0.5, "drew")}
    assert "−2 to −2" in cast.browser(cast.owner).get(f"/results/{result['id']}/").text
    assert cast.api(cast.owner)("PATCH", f"/results/{result['id']}", {"points": []}).status_code == 422


def test_a_timed_match_that_ends_before_its_first_game_is_not_a_drawn_game(cast):
    (match,) = matches_of(cast.started(cast.players("AB"), format="round-robin", match_rule=MatchRule("timed")))
    cast.enter(match, games=[0, 0], points=[5, 5])
    assert not rating_changes()
    # Earlier releases stored such a result as rated, although it moved no rating.
    Result.objects.update(rated=True)
    import_module("tournaments.migrations.0019_unrate_matches_of_no_games").unrate(apps, None)
    assert not Result.objects.get().rated


@pytest.mark.parametrize(
    ("preset", "possible", "impossible", "reason"),
    [
        ("pedro", [-28, 28], [-29, 5], "lost bids cost at most 28"),
        ("pitch-ten", [20, -20], [11, 10], "at most 20 between them"),
        ("phat", [176, 0], [100, 77], "at most 176 between them"),
    ],
)
def test_the_limits_of_a_score_are_those_of_its_game(cast, preset, possible, impossible, reason):
    players = cast.players("ABCD")
    plan = {"format": "round-robin", "preset": preset, "match_rule": MatchRule("hands", 2)}
    (match,) = matches_of(cast.started([players[:2], players[2:]], **plan))
    with pytest.raises(Invalid, match=reason):
        cast.enter(match, points=impossible)
    cast.enter(match, points=possible)


def test_an_impossible_score_says_why(cast):
    field = cast.players("AB")
    (in_a_table,) = matches_of(cast.started(field, format="round-robin", **SETBACK))
    (final,) = matches_of(cast.started(field, **SETBACK))
    (no_bids,) = matches_of(cast.started(field, format="round-robin", match_rule=MatchRule("hands", 8)))
    for match, given, reason in [
        (in_a_table, {"points": [20, 13]}, "in 8 hands the sides score at most 32 between them"),
        (in_a_table, {"points": [-30, -3]}, "lost bids cost at most 32"),
        (in_a_table, {"points": [5]}, "each of the 2 sides"),
        (in_a_table, {"games": [1, 0]}, "scored by points"),
        (in_a_table, {"games": [1, 0], "points": [3, 9]}, "do not agree with the points"),
        (in_a_table, {"by_game": [GameScore(points=[3, 1])] * 2}, "has one score"),
        (in_a_table, {}, "Give each side’s points"),
        (final, {"points": [9, 9]}, "cannot end level"),
        (no_bids, {"points": [9, -1]}, "nobody is set back"),
    ]:
        with pytest.raises(Invalid, match=reason):
            cast.enter(match, **given)
    assert not Result.objects.exists()
    cast.enter(final, points=[16, 19])
    assert str(matches_of(final.stage.competition)[0].winner) == "B"


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"hands": 0}, "number of hands from 1 to 99"),
        ({"hands": 8, "best_of": 3}, "only one of"),
        ({"hands": 8, "house_rules": {"target": 11}}, "has no target"),
        ({"house_rules": {"hands": 8}}, "as the kind of match"),
        ({"hands": 8, "entry_kind": "team", "tables": 2}, "at one table"),
        ({"format": "progressive-drive", "entry_kind": "pair"}, "for individual players"),
    ],
)
def test_an_impossible_setting_says_why(cast, settings, reason):
    body = {"name": "Night", "format": "progressive", "preset": "setback"} | settings
    answer = cast.api(cast.owner)("POST", "/clubs/red-lion/competitions", body)
    assert answer.status_code == 422
    assert reason in answer.json()["detail"]


def test_points_alone_are_the_score_of_a_match_of_one_game(cast):
    (match,) = matches_of(cast.started(cast.players("AB")))
    with pytest.raises(Invalid, match="Exactly one side must reach 11"):
        cast.enter(match, points=[12, 11])
    cast.enter(match, points=[7, 11])
    assert matches_of(match.stage.competition)[0].games == [0, 1]


def test_two_reports_of_the_same_points_are_the_result(cast):
    users = (cast.member, cast.scorer)
    (match,) = matches_of(cast.started(list(map(cast.player_of, users)), format="round-robin", **SETBACK))
    reports.report_score(users[0], match, Score(points=[-4, 11]))
    assert "won: 11 to −4" in cast.browser(cast.owner).get(match.get_absolute_url()).text
    reports.report_score(users[1], match, Score(points=[-4, 12]))
    assert matches_of(match.stage.competition)[0].state == "disputed"
    reports.report_score(users[1], match, Score(points=[-4, 11]))
    cast.tasks.run()
    assert matches_of(match.stage.competition)[0].figures == [-4, 11]


def test_winners_move_up_the_halls_tables_and_whoever_sits_out_gets_their_average(cast):
    night = under_way(cast, cast.players("ABCDE"), 2, format="progressive", rounds=3, **SETBACK)
    assert at_tables(night) == {1: "A v B", 2: "C v D"}
    score(cast, night, A=4, B=12), score(cast, night, C=-3, D=15)
    assert dict(totals(night))["E"] == 7
    drafts.pair_round(cast.owner, night, 2)
    cast.tasks.run()
    # A would have gone down to meet C, but it is A's turn to sit out.
    assert at_tables(night) == {1: "B v D", 2: "C v E"}
    score(cast, night, B=8, D=8), score(cast, night, C=10, E=2)
    assert totals(night) == [("D", 23), ("B", 20), ("A", 8), ("C", 7), ("E", 4)]
    honours = {title: (*map(str, holders), figure) for title, holders, figure in side_honours(Snapshot(night))}
    assert honours["Most points scored"] == ("D", 23)
    # The head table was level, so D stays there as the better placed.
    assert describe_match(drafts.pair_round(cast.owner, night, 3) and matches_of(night, round=3)[0]) == "D v C"


def test_staying_away_is_never_better_than_playing_and_the_scores_can_be_set(cast):
    night = cast.started(cast.players("ABCD"), format="progressive", rounds=2, **SETBACK)
    score(cast, night, A=-5, B=13)
    cast.enter(match_between(night, "C", "D"), absent=[entry_named(night, "D").pk])
    assert totals(night) == [("B", 13), ("C", 4), ("A", -5), ("D", -5)]
    assert dict(totals(night, "game_point_difference")) == {"B": 18, "C": 0, "A": -18, "D": -18}
    organiser_changes.set_scheme(cast.owner, night, Scheme(walkover_points=(10, -8)), 2)
    assert totals(night) == [("B", 13), ("C", 10), ("A", -5), ("D", -8)]


def test_the_pad_counts_the_hands_and_submits_a_level_score(cast):
    night = under_way(
        cast, cast.players("AB"), 1, format="round-robin", preset="setback", match_rule=MatchRule("hands", 3)
    )
    phone = Phone(cast, matches_of(night)[0], user=cast.scorer)
    made = [{"count": {"high": side, "low": side, "bidder": side, "bid": 2}} for side in (0, 1)]
    assert phone.send(a=made[0], b={"thrown_in": True}, c=SUBMIT) == (
        "c",
        "No game has been finished on this scorepad.",
    )
    assert phone.send(d=made[1], e=made[1]) == ("e", "The match is over.")
    assert phone.send(f=SUBMIT) is None
    cast.tasks.run()
    (match,) = matches_of(night)
    assert (match.state, match.winner, match.figures) == ("done", None, [2, 2])


def test_a_team_names_its_players_and_keeps_them_through_a_correction(cast):
    night, players = cast.draft(format="round-robin", entry_kind="team", **SETBACK), cast.players("ABCD")
    for seed, squad in enumerate((players[:2], players[2:]), 1):
        registration.enter(cast.owner, night, squad, title=f"Team {seed}", seed=seed)
    drafts.publish_draw(cast.owner, night)
    (match,) = matches_of(night)
    line_ups = [[player.pk for player in side.players] for side in match.sides.all()]
    assert cast.browser(cast.owner).get(f"/matches/{match.pk}/games/").context["form"].row_count == 1
    cast.enter(match, by_game=[GameScore(points=[12, 6], line_ups=line_ups)])
    cast.enter(match, points=[6, 6])
    assert (Result.objects.get().line_ups, len(cast.ratings("pairs"))) == (line_ups, 4)


def test_a_series_adds_up_each_players_points(cast):
    field, api, nights = cast.players("ABC"), cast.api(cast.owner), []
    for points in ({"A": 12, "B": -4}, {"A": 3, "B": 9}):
        nights.append(cast.started(field, format="progressive", rounds=1, **SETBACK))
        score(cast, nights[-1], **points)
    body = {"name": "Winter", "competitions": [night.pk for night in nights], "adds_up": "game_points_for"}
    series = api.ok("POST", "/clubs/red-lion/series", body)
    table = api.ok("GET", f"/series/{series['id']}/standings")["items"]
    assert [(row["player"], row["points"]) for row in table] == [(field[0].pk, 15), (field[1].pk, 5)]
    assert "−4" in cast.browser(None if cast.club.is_public else cast.owner).get(f"/series/{series['id']}/").text
    exported = cast.browser(cast.owner).get(f"/series/{series['id']}/totals.csv").getvalue().decode("utf-8-sig")
    assert exported.splitlines() == ["place,name,total,Cup,Cup", "1,A,15,12,3", "2,B,5,-4,9"]


def test_the_prizes_of_a_drive_name_no_pairs_and_no_crowd(cast):
    night = cast.started(cast.players("ABCDEFGH"), format="progressive-drive", rounds=1, **SETBACK)
    for match, points in zip(matches_of(night), ([9, 2], [7, -3]), strict=True):
        cast.enter(match, points=points)
    page = cast.browser(cast.owner).get(f"{night.get_absolute_url()}prizes/").text
    assert (page.count("Most points scored"), page.count("Most games won"), page.count("by pair<")) == (2, 0, 0)


def test_the_pages_show_points_and_nothing_that_does_not_apply(cast):
    night, browser = under_way(cast, cast.players("ABCD"), 2, format="progressive", **SETBACK), cast.browser(cast.owner)
    played, waiting = score(cast, night, A=-3, B=14), match_between(night, "C", "D")
    event = night.get_absolute_url()
    for path in (event, f"{event}?view=table", f"{event}?view=cross-table", played.get_absolute_url()):
        assert "−3" in browser.get(path).text, path
    pad, sheets = f"/matches/{waiting.pk}/scorepad/", [f"{event}print/{name}/" for name in ("slips", "card")]
    for path in (event, waiting.get_absolute_url(), *sheets):
        page = browser.get(path).text
        assert "8 hands" in page, path
        assert [words for words in ("ang jack", "to 11", "Games won", "50%") if words in page] == [], path
    assert "The game is 8 hands, with no target." in browser.get(f"{event}rules/").text
    assert "was hung" not in browser.get(pad).text


def test_chances_are_shown_only_once_the_ratings_differ(cast):
    field = cast.players("AB")
    (match,) = matches_of(cast.started(field, **SETBACK))
    assert estimate_chances(match) is None
    cast.friendly(*field)
    assert [round(side.chance, 2) for side in estimate_chances(match).sides] == [0.55, 0.45]
