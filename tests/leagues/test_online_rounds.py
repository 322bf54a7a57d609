import pytest

from games import seating
from games.models import Table
from games.people import Person
from tests.cast import at_once, matches_of
from tests.leagues.scenes import london, member_v_scorer, published, told
from tournaments.competitions.matches import fresh
from tournaments.errors import Conflict, Forbidden, Invalid
from tournaments.leagues import arranging, dates
from tournaments.models import Match, RatingChange
from tournaments.pairing.clocks import DAY
from tournaments.results import scores

FRIDAY = london("2026-10-23 19:00")


def open_tables():
    return list(Table.objects.exclude(state="closed"))


def outcome(match):
    match = fresh(match)
    return match.outcome, match.winner and match.winner.players.get().user


@pytest.fixture
def agreed(cast):
    match, home, away = member_v_scorer(cast, online=True)
    arranging.propose(home, match, [FRIDAY])
    arranging.accept(away, match, match.proposals.get().pk)
    return fresh(match), home, away


def test_a_time_must_be_in_the_window_and_be_accepted_by_the_other_side(cast):
    match, home, away = member_v_scorer(cast, online=True)
    # The clocks go back inside this window, which still closes at eight.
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
            arranging.propose(user, match, [london(time)])
    arranging.propose(home, match, [FRIDAY])
    stale = match.proposals.get().pk
    arranging.propose(home, match, [london("2026-10-24 10:00")])
    for user, offer in ((away, stale), (home, match.proposals.get().pk)):
        with pytest.raises(Conflict, match="no longer on offer"):
            arranging.accept(user, match, offer)


def test_two_sides_accepting_each_others_times_at_once_agree_on_one(cast):
    match, home, away = member_v_scorer(cast, online=True)
    arranging.propose(home, match, [FRIDAY])
    arranging.propose(away, match, [london("2026-10-24 10:00")])
    theirs, ours = match.proposals.all()
    outcomes = at_once(lambda: arranging.accept(away, match, theirs.pk), lambda: arranging.accept(home, match, ours.pk))
    assert sorted(type(each).__name__ for each in outcomes) == ["Conflict", "NoneType"]


def test_the_table_opens_at_the_agreed_time_and_closes_if_the_match_is_moved(cast, clock, agreed):
    match = agreed[0]
    for time, tables in (("2026-10-23 18:59", 0), ("2026-10-23 19:00", 1)):
        clock(time)
        cast.tasks.sweep()
        assert len(open_tables()) == tables
    dates.move(cast.organiser, match, london("2026-11-20 19:00"))
    clock("2026-11-20 18:00")
    cast.tasks.sweep()
    assert (Table.objects.get().closing_note, fresh(match).state) == (
        "This match has been moved to another time.",
        "ready",
    )


def test_only_a_side_that_is_seated_can_claim_and_only_after_the_grace_period(cast, clock, agreed):
    match, home, away = agreed
    clock("2026-10-23 19:14")
    cast.tasks.sweep()
    seating.arrive(open_tables()[0].pk, Person(away))
    with pytest.raises(Conflict, match="from Fri 23 Oct 2026, 19:15 BST"):
        arranging.claim_no_show(away, match)
    clock("2026-10-23 19:15")
    with pytest.raises(Conflict, match="must be at the table"):
        arranging.claim_no_show(home, match)
    arranging.claim_no_show(away, match)
    cast.tasks.run()
    assert (outcome(match), open_tables(), RatingChange.objects.count()) == (("walkover", away), [], 0)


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
        arranging.propose(user, match, [FRIDAY])
    for time, now in (("2026-10-27 19:59", ""), ("2026-10-27 20:00", expected)):
        clock(time)
        for _ in range(2):
            cast.tasks.sweep()
        assert outcome(match) == (now, home if now == "walkover" else None)
    assert len(told(cast.organiser, "dispute")) == (policy == "organiser")


def test_a_forfeit_that_an_organiser_clears_waits_for_a_new_time(cast, clock):
    match, home, away = member_v_scorer(cast, online=True)
    clock("2026-10-28 09:00")
    cast.tasks.sweep()
    scores.clear_result(cast.owner, match)
    cast.tasks.sweep()
    arranging.propose(home, match, [london("2026-10-30 20:00")])
    arranging.accept(away, match, match.proposals.get().pk)
    clock("2026-10-30 20:20")
    cast.tasks.sweep()
    assert (fresh(match).state, len(open_tables())) == ("ready", 1)


def test_a_slow_game_opens_with_its_window_outlasts_it_and_tells_whose_turn_it_is(cast, clock):
    match, *people = member_v_scorer(cast, online=True, options={"legs": 1, "turn_seconds": 14 * DAY})
    clock("2026-10-20 20:00")
    cast.tasks.sweep()
    for user in people:
        seating.arrive(open_tables()[0].pk, Person(user))
    cast.tasks.sweep()
    assert [told(user, "turn") for user in people] == [[], []]
    for time in ("2026-10-20 21:00", "2026-10-28 21:00"):
        clock(time)
        cast.tasks.sweep()
    (turn,) = [text for user in people for text in told(user, "turn")]
    assert (fresh(match).state, "Move by Tue 3 Nov" in turn) == ("playing", True)


def test_a_cup_match_that_is_known_late_gets_a_whole_window_and_a_bot_agrees_to_any_time(cast, clock):
    cast.player_of(cast.member)
    cast.players("BC", bot="easy")
    cup = published(cast, "Member B C", kind="player", online=True, has_cup=True, at_deadline="organiser").cup
    clock("2027-03-01 12:00")
    (semi,) = matches_of(cup, state="ready")
    cast.enter(semi, [2, 1] if str(semi.sides.all()[0]) == "Member" else [1, 2])
    cast.tasks.sweep()
    (final,) = matches_of(cup, state="ready")
    assert final.due_by.date().isoformat() == "2027-03-08"
    arranging.propose(cast.member, final, [london("2027-03-02 12:00")])
    assert Match.objects.get(pk=final.pk).starts_at == london("2027-03-02 12:00")
