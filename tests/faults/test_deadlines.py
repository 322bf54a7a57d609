"""How outages extend each kind of deadline. These tests move the clock instead of killing a process."""

from datetime import timedelta

import pytest
from django.utils import timezone

from core.errors import Conflict
from games.models import Move, Seat, Table
from games.play import moves
from games.play.participants import Person
from games.tables import seats
from tests.games.scenes import frame_seen_by, host_casual_table, move, renew_visits, seated_match
from tests.support.cast import matches_of
from tests.tournaments.leagues.scenes import london, member_v_scorer
from tournaments.competitions.matches.match_queries import reload_match
from tournaments.leagues.scheduling import arranging
from tournaments.models import AuditEntry, Outage, Pulse, Result
from tournaments.pairing.clocks import DAY, HOUR, Clock
from tournaments.results import reports
from tournaments.results.match_score import Score
from tournaments.uptime import outages


@pytest.fixture(autouse=True)
def at(time_machine, settings):
    """Freeze the time, and return a function that sets it, in London time."""
    settings.PACE = 0

    def move_to(text):
        time_machine.move_to(london(text).timestamp(), tick=False)

    move_to("2026-10-01 12:00")
    return move_to


@pytest.fixture
def wait(time_machine, tasks):
    """Return a function that advances the time, with heartbeats from the named web processes and the players."""

    def passing(seconds, *working):
        for _ in range(seconds // 5 if working else 1):
            time_machine.shift(timedelta(seconds=5 if working else seconds))
            for process in working:
                outages.record_heartbeat(process)
            renew_visits()

    return passing


def record_outage(began, ended):
    Outage.objects.create(began_at=london(began), ended_at=london(ended))


class TestClocks:
    @pytest.fixture
    def table(self, cast):
        """Return a table whose first turn, of 10 s with 30 s in reserve, has just begun on web processes a and b."""
        for process in "ab":
            outages.record_heartbeat(process)
        _, table = seated_match(cast, turn_seconds=10, reserve_seconds=30)
        cast.tasks.run()
        return table

    def after_a_sweep(self, cast, table):
        """Run the sweeps. Return how many moves were made by time-out, and the seconds left on the clock."""
        cast.tasks.sweep()
        return Move.objects.filter(made_by="clock").count(), frame_seen_by(None, table)["seconds_left"]

    def test_on_a_working_site_time_runs_out(self, cast, wait, table):
        wait(40, "a", "b")
        assert (self.after_a_sweep(cast, table)[0], Outage.objects.count()) == (1, 0)

    def test_a_time_out_waits_until_every_process_is_known_to_have_outlived_it(self, cast, wait, table):
        wait(35, "a", "b")
        wait(5, "a")
        cast.tasks.call("games.time_out", (table.pk, 1))
        assert (Move.objects.count(), [task[0] for task in cast.tasks.waiting]) == (1, ["games.time_out"])
        outages.record_heartbeat("b")
        cast.tasks.run()
        assert Move.objects.count() == 2

    @pytest.mark.parametrize("working", [(), ("a",)])
    def test_a_dead_web_process_holds_the_clock(self, cast, wait, table, working):
        wait(40, *working)
        assert self.after_a_sweep(cast, table) == (0, 25 + 40)

    def test_a_process_that_never_returns_is_given_up_and_clocks_run_again(self, cast, wait, table):
        for _ in range(3):
            wait(60, "a")
            assert self.after_a_sweep(cast, table)[0] == 0
        assert list(map(str, Pulse.objects.all())) == ["a"]
        wait(10, "a")
        assert self.after_a_sweep(cast, table)[0] == 1

    def test_with_every_web_process_dead_the_clock_is_held_for_good(self, cast, wait, table):
        for _ in range(3):
            wait(HOUR)
            assert self.after_a_sweep(cast, table) == (0, 25 + 40)

    def test_a_new_process_ends_the_outage_and_the_table_is_shown_its_new_turn_once(self, cast, wait, table):
        wait(10, "a")
        wait(5, "a", "c")
        assert [outage.length.seconds for outage in Outage.objects.all()] == [15]
        revision = Table.objects.get().revision
        for _ in range(2):
            assert self.after_a_sweep(cast, table) == (0, 25 + 40)
        assert Table.objects.get().revision == revision + 1
        wait(65, "a", "c")
        assert self.after_a_sweep(cast, table)[0] == 1

    def test_trouble_between_two_prompt_heartbeats_is_an_outage_too(self, cast, wait, table):
        wait(35, "a", "b")
        wait(2)
        outages.record_heartbeat("a", after_trouble=True)
        outages.record_heartbeat("b")
        assert self.after_a_sweep(cast, table) == (0, 25 + 40)

    @pytest.mark.parametrize(("working", "reserve"), [(("a", "b"), 10), (("a",), 30), ((), 30)])
    def test_an_outage_uses_no_reserve_even_if_the_move_comes_before_the_sweep(self, wait, table, working, reserve):
        wait(30, *working)
        assert Seat.objects.get(pk=move(table).pk).reserve == reserve

    def test_an_outage_well_before_a_turn_adds_nothing_to_it(self, cast, wait, table):
        wait(10)
        wait(30, "a", "b")
        move(table)
        cast.tasks.run()
        wait(40, "a", "b")
        assert (self.after_a_sweep(cast, table)[0], Outage.objects.count()) == (1, 1)

    @pytest.mark.parametrize(("hours", "again"), [(0.1, 1), (5, 5), (100, 72)])
    def test_a_slow_turn_gets_back_as_long_as_the_outage_took(self, cast, wait, hours, again):
        table = host_casual_table(cast.owner, ["club"], clock=Clock(3 * DAY))
        cast.tasks.run()
        wait(3 * DAY - 60)
        outages.record_heartbeat("a")
        wait(int(hours * HOUR))
        outages.record_heartbeat("a")
        moves.time_out(table.pk, Table.objects.get().move_number)
        assert frame_seen_by(None, table)["seconds_left"] == 25 + again * HOUR


class TestLeagueMatches:
    """The match must be played by 27 October at 20:00, and a side may be 15 minutes late."""

    @pytest.fixture
    def agreed(self, cast, at):
        """Return a match, and the away player, who alone has come to the table at the agreed time."""
        match, home, away = member_v_scorer(cast, online=True)
        arranging.propose_times(home, match, [london("2026-10-23 19:00")])
        arranging.accept_proposal(away, match, match.proposals.get().pk)
        at("2026-10-23 19:00")
        cast.tasks.sweep()
        seats.arrive(Table.objects.get().pk, Person(away))
        return reload_match(match), away

    def test_the_grace_period_starts_again_after_a_short_outage(self, at, agreed):
        match, away = agreed
        record_outage("2026-10-23 19:05", "2026-10-23 19:15")
        at("2026-10-23 19:30")
        with pytest.raises(Conflict, match="from Fri 23 Oct 2026, 19:30"):
            arranging.claim_no_show(away, match)
        at("2026-10-23 19:31")
        arranging.claim_no_show(away, match)

    def test_after_a_long_outage_at_the_agreed_time_nobody_claims_or_forfeits(self, cast, at, agreed):
        match, away = agreed
        record_outage("2026-10-23 19:01", "2026-10-23 22:00")
        at("2026-10-23 23:00")
        with pytest.raises(Conflict, match="site was down at the agreed time"):
            arranging.claim_no_show(away, match)
        assert b"nobody can claim this match" in cast.browser(away).get(f"/matches/{match.pk}/time/").content
        at("2026-10-27 20:00")
        cast.tasks.sweep()
        assert (reload_match(match).postponed, reload_match(match).outcome) == (True, "")
        assert "because the site was down" in AuditEntry.objects.get(action="match.excused").summary

    @pytest.mark.parametrize(
        ("began", "ended", "at_eight", "at_nine"),
        [
            ("21 09:00", "21 12:00", "walkover", "walkover"),
            ("27 09:00", "27 09:10", "walkover", "walkover"),
            ("27 19:50", "27 19:59", "waits", "walkover"),
            ("27 09:00", "27 12:00", "postponed", "postponed"),
        ],
    )
    def test_an_outage_and_the_deadline(self, cast, at, agreed, began, ended, at_eight, at_nine):
        record_outage(f"2026-10-{began}", f"2026-10-{ended}")
        for time, expected in (("20:00", at_eight), ("21:00", at_nine)):
            at(f"2026-10-27 {time}")
            cast.tasks.sweep()
            match = reload_match(agreed[0])
            assert (match.outcome or ("postponed" if match.postponed else "waits")) == expected


def test_the_sweep_logs_only_work_that_had_been_left(cast, wait, caplog):
    cast.friendly(*([player] for player in cast.players("AB")))
    Result.objects.update(processed=False)
    host_casual_table(cast.owner, ["club"])
    cast.tasks.lose()
    for seconds, logged in ((1, []), (5, ["results again: 1.", "bot turns or deals again: 1."])):
        wait(seconds)
        for sweep in ("results.sweep", "games.sweep"):
            cast.tasks.call(sweep, ())
        assert caplog.messages == [f"The sweep queued overdue {work}" for work in logged]


def test_an_unanswered_report_leaves_an_hour_to_dispute_it_once_the_site_is_back(cast, wait):
    competition = cast.started([cast.player_of(cast.member), *cast.players("B")])
    reports.report_score(cast.member, matches_of(competition)[0], Score(games=[1, 0]))
    began = timezone.now()
    wait(2 * DAY)
    outages.record_outage(began)
    for seconds, state in ((HOUR, "reported"), (60, "done")):
        wait(seconds)
        cast.tasks.sweep()
        assert matches_of(competition)[0].state == state
