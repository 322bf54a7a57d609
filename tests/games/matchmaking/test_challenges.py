"""Tests challenges: making, answering and withdrawing one, and the limits on pestering."""

from datetime import timedelta

import pytest

from core.errors import Conflict, Forbidden, Invalid, NotFound, RateLimited
from games import rate_limits
from games.demo import add_sample_games
from games.matchmaking import challenges
from games.matchmaking.challenges import Terms
from games.models import Challenge, Table
from games.play.participants import Person
from games.tables import seats
from overview.players import merge, privacy
from tests.games.scenes import current_state
from tests.support.concurrency import run_concurrently
from tests.support.pages import Page
from tests.support.stored_text import tables_holding
from tests.tournaments.leagues.scenes import notice_texts
from tournaments.models import User
from tournaments.pairing.clocks import DAY, DEFAULT_CLOCK, Clock

LIVE = Terms("seven-up", DEFAULT_CLOCK)


@pytest.fixture
def rival(cast):
    """Put the member and the scorer on the club's list, and return the scorer's player."""
    cast.player_of(cast.member)
    return cast.player_of(cast.scorer)


def test_a_challenge_makes_a_notice_and_accepting_it_seats_both_for_a_rated_game(cast, rival):
    assert f'href="/players/{rival.pk}/challenge/"' in Page(cast, cast.member, rival.get_absolute_url()).html
    form = Page(cast, cast.member, f"/players/{rival.pk}/challenge/")
    sent = form.press("Send the challenge", preset="seven-up", rated="on")
    assert form.press("Send the challenge", preset="pitch").path == sent.path
    assert notice_texts(cast.scorer) == [
        "Member challenges you to a rated game of Seven Up (30 s a turn, 2 min in reserve)"
    ]
    assert "Member challenges you Answer" in Page(cast, cast.scorer, "/").text
    received = Page(cast, cast.scorer, sent.path)
    received.press("Accept")
    table = Table.objects.get(pk=challenges.accept(cast.scorer, Challenge.objects.get().pk).pk)
    assert cast.browser(cast.member).get(sent.path).url == table.get_absolute_url()
    assert (notice_texts(cast.scorer), notice_texts(cast.member)) == ([], ["Scorer has accepted your challenge"])
    for user in (cast.scorer, cast.member):
        assert current_state(table).table.state == "waiting"
        seats.arrive(table.pk, Person(user))
    state = current_state(table)
    assert (state.table.state, state.table.rated, Table.objects.count()) == ("playing", True, 1)
    assert [seat.player.name for seat in state.seats] == ["Scorer", "Member"]


def test_a_slow_game_starts_at_once_and_a_game_for_four_gives_each_a_bot(cast, rival):
    challenge = challenges.challenge_player(cast.member, rival, Terms("partnership", Clock(DAY)))
    state = current_state(challenges.accept(cast.scorer, challenge.pk))
    assert (state.table.state, state.names) == ("playing", ["Scorer", "Member", "Max (bot)", "Pip (bot)"])


def test_a_clubs_bot_accepts_at_once(cast):
    table = challenges.challenge_player(cast.member, cast.players(["Rita"], bot="easy")[0], LIVE)
    assert (current_state(table).table.state, Challenge.objects.count()) == ("playing", 0)


def test_an_impossible_challenge_is_refused(cast, rival):
    for user, player, terms, refusal, words in [
        (cast.outsider, rival, LIVE, Forbidden, "Only members"),
        (cast.scorer, rival, LIVE, Conflict, "yourself"),
        (cast.member, cast.players("A")[0], LIVE, Conflict, "no account"),
        (cast.member, rival, Terms("seven-up", Clock(), True), Invalid, "needs a clock"),
        (cast.member, rival, Terms("partnership", DEFAULT_CLOCK, True), Invalid, "bot as partner"),
        (cast.owner, rival, LIVE._replace(rated=True), Invalid, "list of players"),
    ]:
        with pytest.raises(refusal, match=words):
            challenges.challenge_player(user, player, terms)
    challenge = challenges.challenge_player(cast.member, rival, LIVE)
    for act, user, refusal in [
        (challenges.accept, cast.member, Forbidden),
        (challenges.withdraw, cast.scorer, Forbidden),
        (challenges.decline, cast.owner, NotFound),
    ]:
        with pytest.raises(refusal):
            act(user, challenge.pk)


def test_a_withdrawn_or_lapsed_challenge_cannot_be_accepted(cast, rival, time_machine):
    time_machine.move_to(cast.club.created_at + timedelta(minutes=1))
    path = challenges.challenge_player(cast.member, rival, LIVE).get_absolute_url()
    stale = Page(cast, cast.scorer, path)
    Page(cast, cast.member, path).press("Withdraw the challenge")
    assert ("no longer open" in stale.press("Accept").text, notice_texts(cast.scorer)) == (True, [])

    challenge = challenges.challenge_player(cast.member, rival, LIVE)
    time_machine.shift(challenges.LIVE_WAIT)
    with pytest.raises(Conflict, match="no longer open"):
        challenges.accept(cast.scorer, challenge.pk)
    cast.tasks.call("matchmaking.sweep", ())
    assert (Challenge.objects.last().state, Table.objects.count()) == ("expired", 0)


def test_two_who_challenge_each_other_share_one_challenge_and_only_one_answer_counts(cast, rival):
    one, other = run_concurrently(
        lambda: challenges.challenge_player(cast.member, rival, LIVE),
        lambda: challenges.challenge_player(cast.scorer, cast.member.players.get(), LIVE),
    )
    assert one == other == Challenge.objects.get()
    outcomes = run_concurrently(
        lambda: challenges.accept(one.opponent.user, one.pk), lambda: challenges.withdraw(one.challenger.user, one.pk)
    )
    assert sum(isinstance(outcome, Conflict) for outcome in outcomes) == 1
    assert (Challenge.objects.get().state, Table.objects.count()) in {("accepted", 1), ("withdrawn", 0)}


def test_nobody_can_be_pestered(cast, rival, time_machine):
    def send():
        return challenges.challenge_player(cast.member, rival, LIVE)

    def refusal():
        with pytest.raises(Conflict) as raised:
            send()
        return raised.value.message

    time_machine.move_to(cast.club.created_at + timedelta(minutes=1))
    challenges.decline(cast.scorer, send().pk)
    assert (notice_texts(cast.member), "just declined" in refusal()) == (["Scorer has declined your challenge"], True)
    time_machine.shift(timedelta(hours=1))
    for _ in range(2):
        challenges.withdraw(cast.member, send().pk)
    assert "3 times without a game" in refusal()
    time_machine.shift(timedelta(days=1))
    blocked = Page(cast, cast.scorer, send().get_absolute_url()).press("Take no more challenges from Member")
    time_machine.shift(timedelta(days=40))
    assert refusal() == "Scorer is not taking challenges."
    blocked.press("Take their challenges again")
    challenges.withdraw(cast.member, send().pk)
    User.objects.filter(pk=cast.scorer.pk).update(muted_notices=["challenge"])
    assert refusal() == "Scorer is not taking challenges."


def test_challenges_to_many_people_are_rate_limited(cast, rival, monkeypatch):
    monkeypatch.setattr(rate_limits, "CHALLENGES", rate_limits.CHALLENGES._replace(times=1))
    challenges.challenge_player(cast.member, rival, LIVE)
    with pytest.raises(RateLimited):
        challenges.challenge_player(cast.member, cast.player_of(cast.owner), LIVE)


def test_a_challenge_survives_a_merge_and_goes_with_an_erased_player(cast, rival):
    challenge = challenges.challenge_player(cast.member, rival, LIVE)
    kept = merge.merge_players(cast.owner, cast.players(["Zelda"])[0], cast.member.players.get())
    assert "A challenge from Zelda" in Page(cast, cast.scorer, challenge.get_absolute_url()).text
    challenges.challenge_player(cast.member, cast.player_of(cast.owner), LIVE)
    privacy.anonymise(cast.owner, kept)
    assert (Challenge.objects.count(), tables_holding("zelda")) == (0, [])


def test_the_demo_gets_one_challenge_and_one_game_however_often_it_starts(cast):
    for user in (cast.owner, cast.member):
        cast.player_of(user)
    for muted in (["challenge"], [], []):
        User.objects.filter(pk=cast.owner.pk).update(muted_notices=muted)
        add_sample_games(cast.club)
    assert "Member challenges you Answer" in Page(cast, cast.owner, "/").text
    assert (Challenge.objects.count(), Page(cast, cast.member, "/").html.count(">Continue<")) == (1, 1)
