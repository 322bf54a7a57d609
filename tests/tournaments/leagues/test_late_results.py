"""Chasing a late result: reminders, the deduction, and the secretary's list."""

import pytest
from django.contrib.sessions.models import Session

from core.errors import Conflict
from tests.support.cast import matches_of
from tests.support.pages import Page
from tests.tournaments.leagues.scenes import london, member_v_scorer, publish_season
from tournaments.competitions.progress import organiser_changes
from tournaments.leagues import seasons
from tournaments.leagues.late_results import chasing
from tournaments.leagues.scheduling import rescheduling
from tournaments.models import Club, Deduction, Match, Notice, Outage, PushMessage, PushSubscription
from tournaments.results import reports
from tournaments.results.match_score import Score

ONCE = {"legs": 1}


@pytest.fixture
def sweep_at(cast, clock):
    """Return a function that sweeps at a time, and returns what each user was newly told about late results."""

    def sweep(moment):
        told = Notice.objects.filter(key__startswith="late-")
        before = list(told.values_list("pk", flat=True))
        clock(moment)
        cast.tasks.waiting.extend([("leagues.sweep", (), None)] * 2)
        cast.tasks.run(times=2)
        new = list(told.exclude(pk__in=before))
        assert len(new) == len({notice.user for notice in new})
        return {notice.user.username: notice.text for notice in new}

    return sweep


def deductions():
    return [(str(each.entry), each.points) for each in Deduction.objects.all()]


def season_of(match):
    return match.stage.competition.season


def test_captains_are_reminded_the_next_day_at_the_deadline_and_twice_more(cast, sweep_at):
    member_v_scorer(cast, options=ONCE)
    assert sweep_at("2026-10-21 11:59") == {}
    told = sweep_at("2026-10-21 12:01")
    assert (set(told), "please send the result by Fri 23 Oct, 20:00" in told["member"]) == ({"member", "scorer"}, True)
    assert sweep_at("2026-10-23 19:59") == {}
    told = sweep_at("2026-10-23 20:01")
    assert "the result is late" in told["scorer"]
    assert told["organiser"] == "1 result is late in Pub League 2026–27"
    later = ("2026-10-30 19:59", "2026-10-30 20:01", "2026-11-06 20:01", "2026-11-13 20:01", "2027-01-01 12:00")
    assert [len(sweep_at(moment)) for moment in later] == [0, 2, 2, 0, 0]
    assert deductions() == []


def test_a_captain_with_no_account_is_reminded_on_the_phone_that_holds_their_link(cast, sweep_at):
    match = matches_of(publish_season(cast, "A B", kind="player", options=ONCE).divisions[0])[0]
    session = Session.objects.create(session_key="phone", expire_date=london("2027-01-01 00:00"))
    PushSubscription.objects.create(session=session, player=cast.club.players.get(name="A"))
    sweep_at("2026-10-20 23:00")
    page = Page(cast, cast.scorer, f"/seasons/{season_of(match).pk}/outstanding/")
    assert ("A (gets no reminders)" in page.text, "B (gets no reminders)" in page.text) == (False, True)
    assert chasing.remind_now(cast.scorer, match) == 1
    assert "please send the result by" in PushMessage.objects.get(key__startswith="late-").text


def test_a_backlog_makes_one_notice_each(cast, sweep_at):
    member_v_scorer(cast)
    told = sweep_at("2026-11-02 12:00")
    assert told["member"] == "2 of your results in Pub League 2026–27 have not come in. Please send them"
    assert told["owner"] == "2 results are late in Pub League 2026–27"


def test_nobody_is_chased_or_penalised_for_what_is_not_their_fault(cast, sweep_at):
    match, _, away = member_v_scorer(cast, options=ONCE, late_deduction=2)
    row, moment = Match.objects.filter(pk=match.pk), "2026-10-24 12:00"
    imported = {"starts_at": london("2026-10-10 20:00"), "revised_at": london(moment)}
    for change in ({"postponed": True}, {"state": "void"}, imported):
        row.update(**change)
        assert (sweep_at(moment), deductions()) == ({}, [])
        row.update(**{name: getattr(match, name) for name in change})
    Club.objects.update(is_suspended=True)
    assert (sweep_at(moment), deductions()) == ({}, [])
    Club.objects.update(is_suspended=False)
    Outage.objects.create(began_at=london("2026-10-22 11:00"), ended_at=london("2026-10-24 11:00"))
    assert ("is late" in sweep_at(moment)["member"], deductions()) == (True, [])
    reports.report_score(away, match, Score(games=[1, 2]))
    reports.withdraw_report(cast.owner, match)
    sweep_at("2026-10-28 12:00")
    assert (deductions(), chasing.seasons_to_chase()) == ([], set())


def test_the_deduction_is_made_once_to_the_home_side_and_stays_removed(cast, sweep_at):
    match, home, away = member_v_scorer(cast, options=ONCE, late_deduction=2, reminds_captains=False)
    assert (sweep_at("2026-10-23 19:59"), deductions()) == ({}, [])
    assert f"so {home.name} had 2 points deducted" in sweep_at("2026-10-23 20:01")[away.username]
    assert (sweep_at("2026-10-31 12:00"), deductions()) == ({}, [(home.name, 2)])
    assert chasing.deduct_now(cast.owner, match) == list(Deduction.objects.all())
    page = Page(cast, cast.organiser, f"/seasons/{season_of(match).pk}/outstanding/").press("Remove")
    assert (sweep_at("2026-11-01 12:00"), deductions()) == ({}, [])
    page = page.press(f"Deduct from {home.name}")
    assert deductions() == [(home.name, 2)]
    assert "Postponed" in page.press("It was postponed").text
    assert deductions() == []


def test_a_new_rule_applies_only_to_later_matches_and_can_blame_both_sides(cast, sweep_at, clock):
    match = member_v_scorer(cast)[0]
    clock("2026-10-22 12:00")
    seasons.change_season(cast.owner, season_of(match), {"late_deduction": 1, "result_from": "both", "result_days": 1})
    sweep_at("2026-10-29 12:00")
    assert sorted(deductions()) == [("Member", 1), ("Scorer", 1)]
    assert {each.reason for each in Deduction.objects.all()} == {"Late result of the match on 27 October 2026"}
    organiser_changes.restore_points(cast.owner, Deduction.objects.first())
    rescheduling.move_match(cast.owner, match, london("2026-12-01 20:00"))
    assert len(deductions()) == 1


def test_every_line_of_the_list_can_be_settled_from_it(cast, clock):
    users = {"Member": cast.member, "Scorer": cast.scorer, "Organiser": cast.organiser, "Owner": cast.owner}
    for user in users.values():
        cast.player_of(user)
    season = publish_season(cast, " ".join(users), kind="player", options=ONCE)
    late, postponed, disputed, unconfirmed, missing, absent = matches_of(season.divisions[0])
    rescheduling.postpone_match(cast.owner, postponed)
    clock("2026-11-04 09:00")
    for match, scores in ((disputed, ([2, 1], [1, 2])), (unconfirmed, ([3, 0],))):
        for side, games in zip(match.sides.all(), scores, strict=False):
            reports.report_score(users[str(side)], match, Score(games=games))
    api, path = cast.api(cast.scorer), f"/seasons/{season.pk}/outstanding"
    assert [(line["match"], line["status"]) for line in api.ok("GET", path)["items"]] == [
        *((disputed.pk, "disputed"), (late.pk, "late"), (missing.pk, "missing"), (absent.pk, "missing")),
        *((unconfirmed.pk, "unconfirmed"), (postponed.pk, "undated")),
    ]
    assert [api.ok("POST", f"/matches/{late.pk}/remind")["reminded"] for _ in "12"] == [2, 0]
    assert cast.api(cast.owner)("POST", f"/matches/{late.pk}/late-deduction").status_code == 409
    assert "6 matches are not settled" in Page(cast, cast.scorer, season.get_absolute_url()).text

    page = Page(cast, cast.organiser, f"{path}/").press("Accept").press("Accept")
    assert page.path == f"{path}/"
    page.press(f"{late.sides.all()[1]} did not turn up")
    with pytest.raises(Conflict, match="No result is missing"):
        chasing.remind_now(cast.owner, late)
    for match in (missing, absent, postponed):
        cast.enter(match, [2, 1])
    assert "Every result of the season is in" in Page(cast, cast.scorer, f"{path}/").text
    assert Match.objects.get(pk=late.pk).winner == late.sides.all()[0].entry
