"""Sides agree times for online matches, claim no-shows, and are judged fairly at the deadline."""

import re

import pytest

from core.errors import Conflict, Forbidden, Invalid
from games.models import Table
from games.play.participants import Person
from games.tables import seats
from tests.support.cast import matches_of
from tests.support.concurrency import run_concurrently
from tests.support.rating_changes import rating_changes
from tests.tournaments.leagues.scenes import london, member_v_scorer, notice_texts, publish_season
from tournaments.competitions.entries import withdrawals
from tournaments.competitions.matches.match_queries import reload_match
from tournaments.competitions.matches.online_matches import set_online
from tournaments.leagues import seasons
from tournaments.leagues.scheduling import arranging, rescheduling
from tournaments.models import Match
from tournaments.pairing.clocks import DAY
from tournaments.results import entry

FRIDAY = london("2026-10-23 19:00")


def open_tables():
    return list(Table.objects.exclude(state="closed"))


def outcome(match):
    match = reload_match(match)
    return match.outcome, match.winner and match.winner.players.get().user


@pytest.fixture
def agreed(cast):
    match, home, away = member_v_scorer(cast, online=True)
    arranging.propose_times(home, match, [FRIDAY])
    arranging.accept_proposal(away, match, match.proposals.get().pk)
    return reload_match(match), home, away


def test_a_time_must_be_in_the_window_and_be_accepted_by_the_other_side(cast):
    match, home, away = member_v_scorer(cast, online=True)
    # The clocks go back inside this window, which still closes at 20:00 local time.
    assert (match.starts_at, match.opens_at, match.due_by) == (
        None,
        london("2026-10-20 20:00"),
        london("2026-10-27 20:00"),
    )
    for user, time, refusal in (
        (home, "2026-10-27 20:01", Invalid),
        (home, "2026-09-01 20:00", Invalid),
        (cast.owner, "2026-10-23 20:00", Forbidden),
    ):
        with pytest.raises(refusal):
            arranging.propose_times(user, match, [london(time)])
    arranging.propose_times(home, match, [FRIDAY])
    stale = match.proposals.get().pk
    arranging.propose_times(home, match, [london("2026-10-24 10:00")])
    for user, offer in ((away, stale), (home, match.proposals.get().pk)):
        with pytest.raises(Conflict, match="no longer on offer"):
            arranging.accept_proposal(user, match, offer)


def test_two_sides_accepting_each_others_times_at_once_agree_on_one(cast):
    match, home, away = member_v_scorer(cast, online=True)
    arranging.propose_times(home, match, [FRIDAY])
    arranging.propose_times(away, match, [london("2026-10-24 10:00")])
    theirs, ours = match.proposals.all()
    outcomes = run_concurrently(
        lambda: arranging.accept_proposal(away, match, theirs.pk),
        lambda: arranging.accept_proposal(home, match, ours.pk),
    )
    assert sorted(type(each).__name__ for each in outcomes) == ["Conflict", "NoneType"]


def test_the_table_opens_at_the_agreed_time_and_closes_if_the_match_is_moved(cast, clock, agreed):
    match = agreed[0]
    for time, tables in (("2026-10-23 18:59", 0), ("2026-10-23 19:00", 1)):
        clock(time)
        cast.tasks.sweep()
        assert len(open_tables()) == tables
    rescheduling.move_match(cast.organiser, match, london("2026-11-20 19:00"))
    clock("2026-11-20 18:00")
    cast.tasks.sweep()
    assert (Table.objects.get().closing_note, reload_match(match).state) == (
        "This match has been moved to another time.",
        "ready",
    )


def test_only_a_side_that_is_seated_can_claim_and_only_after_the_grace_period(cast, clock, agreed):
    match, home, away = agreed
    clock("2026-10-23 19:14")
    cast.tasks.sweep()
    seats.arrive(open_tables()[0].pk, Person(away))
    with pytest.raises(Conflict, match="from Fri 23 Oct 2026, 19:15 BST"):
        arranging.claim_no_show(away, match)
    clock("2026-10-23 19:15")
    with pytest.raises(Conflict, match="must be at the table"):
        arranging.claim_no_show(home, match)
    arranging.claim_no_show(away, match)
    cast.tasks.run()
    assert (outcome(match), open_tables(), len(rating_changes())) == (("walkover", away), [], 0)


@pytest.mark.parametrize(
    ("policy", "proposers", "expected"),
    [
        ("effort", 1, "walkover"),
        ("effort", 0, "double-forfeit"),
        ("effort", 2, "double-forfeit"),
        ("forfeit", 1, "double-forfeit"),
        ("organiser", 1, ""),
    ],
)
def test_the_stated_policy_settles_what_is_unplayed_at_the_deadline(cast, clock, policy, proposers, expected):
    match, home, away = member_v_scorer(cast, online=True, at_deadline=policy)
    for user in (home, away)[:proposers]:
        arranging.propose_times(user, match, [FRIDAY])
    for time, now in (("2026-10-27 19:59", ""), ("2026-10-27 20:00", expected)):
        clock(time)
        for _ in range(2):
            cast.tasks.sweep()
        assert outcome(match) == (now, home if now == "walkover" else None)
    assert len(notice_texts(cast.organiser, "dispute")) == (policy == "organiser")


def test_a_forfeit_that_an_organiser_clears_waits_for_a_new_time(cast, clock):
    match, home, away = member_v_scorer(cast, online=True)
    clock("2026-10-28 09:00")
    cast.tasks.sweep()
    entry.clear_result(cast.owner, match)
    cast.tasks.sweep()
    arranging.propose_times(home, match, [london("2026-10-30 20:00")])
    arranging.accept_proposal(away, match, match.proposals.get().pk)
    clock("2026-10-30 20:20")
    cast.tasks.sweep()
    assert (reload_match(match).state, len(open_tables())) == ("ready", 1)


def test_a_slow_game_opens_with_its_window_outlasts_it_and_tells_whose_turn_it_is(cast, clock):
    match, *people = member_v_scorer(cast, online=True, options={"legs": 1, "turn_seconds": 14 * DAY})
    clock("2026-10-20 20:00")
    cast.tasks.sweep()
    for user in people:
        seats.arrive(open_tables()[0].pk, Person(user))
    cast.tasks.sweep()
    assert [notice_texts(user, "turn") for user in people] == [[], []]
    for time in ("2026-10-20 21:00", "2026-10-28 21:00"):
        clock(time)
        cast.tasks.sweep()
    (turn,) = [text for user in people for text in notice_texts(user, "turn")]
    assert (reload_match(match).state, "Move by Tue 3 Nov" in turn) == ("playing", True)


def test_a_cup_match_that_is_known_late_gets_a_whole_window_and_a_bot_agrees_to_any_time(cast, clock):
    cast.player_of(cast.member)
    cast.players("BC", bot="easy")
    cup = publish_season(cast, "Member B C", kind="player", online=True, has_cup=True, at_deadline="organiser").cup
    clock("2027-03-01 12:00")
    (semi,) = matches_of(cup, state="ready")
    cast.enter(semi, [2, 1] if str(semi.sides.all()[0]) == "Member" else [1, 2])
    cast.tasks.sweep()
    (final,) = matches_of(cup, state="ready")
    assert final.due_by.date().isoformat() == "2027-03-08"
    arranging.propose_times(cast.member, final, [london("2027-03-02 12:00")])
    assert Match.objects.get(pk=final.pk).starts_at == london("2027-03-02 12:00")


def arrive_at(cast, clock, time, user):
    clock(time)
    cast.tasks.sweep()
    seats.arrive(open_tables()[0].pk, Person(user))


def outcome_at_deadline(cast, clock, match):
    clock("2026-10-27 20:00")
    cast.tasks.sweep()
    return "postponed" if reload_match(match).state == "ready" and reload_match(match).postponed else outcome(match)


@pytest.mark.parametrize("claims", [True, False])
def test_the_punctual_side_wins_against_one_that_comes_days_late(cast, clock, agreed, claims):
    match, punctual, late = agreed
    arrive_at(cast, clock, "2026-10-23 19:00", punctual)
    arrive_at(cast, clock, "2026-10-26 07:00", late)
    clock("2026-10-26 08:00")
    cast.tasks.sweep()
    with pytest.raises(Conflict, match="on time"):
        arranging.claim_no_show(late, match)
    if claims:
        arranging.claim_no_show(punctual, match)
    assert outcome_at_deadline(cast, clock, match) == ("walkover", punctual)


def test_two_sides_that_come_on_time_and_miss_each_other_lose_nothing(cast, clock, agreed):
    match, home, away = agreed
    arrive_at(cast, clock, "2026-10-23 19:00", home)
    arrive_at(cast, clock, "2026-10-23 19:10", away)
    clock("2026-10-23 19:20")
    for user in (home, away):
        with pytest.raises(Conflict, match="Both sides have come"):
            arranging.claim_no_show(user, match)
    assert outcome_at_deadline(cast, clock, match) == "postponed"
    cast.tasks.sweep()
    assert any("not played by its deadline" in text for text in notice_texts(cast.organiser))


@pytest.mark.parametrize(
    ("offered", "fixed", "binding"),
    [
        ("20 21:00", "23 17:00", True),
        ("20 21:00", "23 18:55", False),
        ("23 18:40", "23 18:55", True),
        (None, "22 19:00", True),
        (None, "23 12:00", False),
    ],
)
def test_a_time_that_was_fixed_at_short_notice_binds_nobody(cast, clock, time_machine, offered, fixed, binding):
    match, home, away = member_v_scorer(cast, online=True)
    time_machine.move_to(london(f"2026-10-{offered or fixed}").timestamp(), tick=False)
    if offered:
        arranging.propose_times(home, match, [FRIDAY])
        clock(f"2026-10-{fixed}")
        arranging.accept_proposal(away, match, match.proposals.get().pk)
    else:
        rescheduling.move_match(cast.owner, match, FRIDAY)
    arrive_at(cast, clock, "2026-10-23 19:00", away)
    clock("2026-10-23 19:30")
    page = cast.browser(away).get(f"/matches/{match.pk}/time/").text
    assert ("Claim a no-show" in page, "short notice" in page) == (binding, not binding)
    assert outcome_at_deadline(cast, clock, match) == (("walkover", away) if binding else "postponed")


def test_a_side_that_is_put_back_in_as_the_window_closes_does_not_forfeit(cast, clock):
    match, *_ = member_v_scorer(cast, online=True)
    entry = match.sides.all()[0].entry
    withdrawals.withdraw(cast.owner, entry)
    clock("2026-10-27 12:00")
    withdrawals.reinstate(cast.owner, entry)
    assert outcome_at_deadline(cast, clock, match) == "postponed"


def test_a_side_with_no_account_does_not_lose_for_ignoring_a_proposal(cast, clock):
    cast.player_of(cast.member)
    match = matches_of(publish_season(cast, "Member Nobody", kind="player", online=True).divisions[0])[0]
    arranging.propose_times(cast.member, match, [FRIDAY])
    assert outcome_at_deadline(cast, clock, match) == "postponed"


def test_teams_for_which_no_table_could_open_do_not_forfeit(cast, clock):
    match = matches_of(publish_season(cast, "A B", online=True).divisions[0])[0]
    rescheduling.move_match(cast.owner, match, FRIDAY)
    assert outcome_at_deadline(cast, clock, match) == "postponed"


def test_a_round_that_is_published_after_its_date_gets_a_whole_window(cast, clock):
    clock("2026-11-10 12:00")
    match, *_ = member_v_scorer(cast, online=True)
    cast.tasks.sweep()
    assert (reload_match(match).state, reload_match(match).due_by) == ("ready", london("2026-11-17 12:00"))


def test_a_new_length_of_window_reaches_published_rounds_but_shortens_no_open_one(cast, clock):
    match, *_ = member_v_scorer(cast, online=True)
    clock("2026-10-21 12:00")
    for days, ends in ((10, ["10-30", "11-06"]), (3, ["10-30", "10-30"])):
        seasons.change_season(cast.owner, rescheduling.require_season(match), {"window_days": days})
        assert [each.due_by for each in Match.objects.all()] == [london(f"2026-{day} 20:00") for day in ends]


def test_a_match_switched_to_paper_has_no_deadline_to_warn_of(cast, clock):
    match, home, _ = member_v_scorer(cast, online=True, options={"legs": 1})
    assert "If it has not begun by" in cast.browser(home).get(f"/matches/{match.pk}/time/").text
    set_online(cast.owner, match, False)
    assert "If it has not begun by" not in cast.browser(home).get(f"/matches/{match.pk}/time/").text
    for time in ("2026-10-26 20:00", "2026-10-28 20:00"):
        clock(time)
        cast.tasks.sweep()
    assert (notice_texts(home, "reminder"), reload_match(match).state, reload_match(match).postponed) == (
        [],
        "ready",
        False,
    )


def test_someone_who_accepts_a_time_is_given_it_in_their_own_zone_from_then_on(cast, clock):
    match, home, away = member_v_scorer(cast, online=True)
    arranging.propose_times(home, match, [FRIDAY])
    browser, division = cast.browser(away), f"/divisions/{match.stage.competition_id}"
    browser.post(f"/matches/{match.pk}/time/{match.proposals.get().pk}/", {"time_zone": "Asia/Tokyo"})
    clock("2026-10-22 20:00")
    cast.tasks.sweep()
    pages = [match.get_absolute_url(), f"/matches/{match.pk}/time/", f"{division}/?view=fixtures", "/my-matches/", "/"]
    for text in [
        *notice_texts(away, "reminder"),
        # The text for a chat goes to everyone, so it is in the season's zone.
        *(re.split('id="history"|id="chat-texts"', browser.get(path).text)[0] for path in pages),
    ]:
        assert ("Sat 24 Oct 2026, 03:00 JST" in text, "19:00 BST" in text) == (True, False)
    assert "19:00 BST" in browser.get(f"{division}/embed/?view=fixtures").text
    assert "19:00 BST" in notice_texts(home, "reminder")[0]


def test_a_stale_page_neither_postpones_nor_moves_a_match_that_has_since_been_moved(cast):
    match, *_ = member_v_scorer(cast)
    owner, path = cast.browser(cast.owner), f"/matches/{match.pk}/time/"
    shown = owner.get(path).context
    rescheduling.move_match(cast.organiser, match, FRIDAY)
    move = {"about": "move", "starts_at": "2026-10-20T20:00", "venue": "Bell", "seen": shown["move"].seen}
    for to, form in ((f"/matches/{match.pk}/postpone/", {"seen": shown["seen"]}), (path, move)):
        assert "changed while you had the page open" in owner.post(to, form, follow=True).text
    assert "postpone it" in owner.post(path, {"about": "move", "starts_at": ""}).text
    assert (reload_match(match).starts_at, reload_match(match).postponed) == (FRIDAY, False)
