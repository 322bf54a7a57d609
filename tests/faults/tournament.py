"""An online tournament that a fault interrupts, and the checks that nothing was lost or counted twice."""

import json
import sqlite3
import time
import uuid
from contextlib import closing, contextmanager
from datetime import UTC, datetime

import httpx
import psycopg
import pytest
from django.test import override_settings

import engine
from games.play import frames
from tests.faults.clients import Player, Scorer
from tests.support.services import eventually
from tournaments import models
from tournaments.clubs import private_links
from tournaments.pairing.clocks import SHORTEST_TURN

#: The secret key is known, so that the tests can sign the site's private links.
SETTINGS = {"ALLFOURS_PACE": "0.02", "ALLFOURS_SECRET_KEY": "a key for the fault tests, and for nothing else at all"}


def sql(site, statement):
    """Run a statement on a site's database, and return its rows if it has any."""
    if site.split:
        connection = psycopg.connect(site.env["DATABASE_URL"], autocommit=True)
    else:
        path = f"{site.env['ALLFOURS_DATA_DIR']}/allfours.sqlite3"
        connection = sqlite3.connect(path, timeout=60, isolation_level=None)
    with closing(connection):
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def failing_checks(site):
    """Return the names of the checks that /readyz reports as failing."""
    response = httpx.get(f"{site.url}/readyz", timeout=60, verify=False)
    failing = response.json()["failing"]
    assert response.status_code == (503 if failing else 200)
    return set(failing)


def poll_slowly(check):
    """Wait as `eventually` does, but with longer pauses, for a check that is costly for the site to answer."""
    return eventually(lambda: check() or time.sleep(0.4), 120)


@contextmanager
def tournament_in_play(site, reserve_seconds=0):
    """Run the block while Ann is on the clock in a semi-final, then finish the tournament and check it.

    The block must leave the site running.
    """
    tournament = Tournament(site, reserve_seconds)
    try:
        tournament.play_until_ann_thinks()
        yield tournament
        tournament.play_to_the_end()
    finally:
        for client in tournament.clients:
            client.finish()
    tournament.check_moves()
    tournament.check_results()
    assert "Traceback" not in site.log, site.log
    assert not any(secret in site.log for secret in tournament.secrets)


class Tournament:
    """An online knockout, during which a scorer enters friendlies for the same players.

    Two bots play first, so one live result is stored before the fault. Then Ann and Bo each meet a bot, and the final
    opens after the fault.
    """

    def __init__(self, site, reserve_seconds):
        self.site, self.slug = site, f"club-{uuid.uuid4().hex[:8]}"
        self.club = site.api("POST", "/clubs", name="Sample Club", slug=self.slug)["id"]
        plan = {"name": "Cup", "format": "knockout", "preset": "all-fours", "house_rules": {"target": 3}}
        plan |= {"online": True, "turn_seconds": SHORTEST_TURN, "reserve_seconds": reserve_seconds}
        self.route = f"/competitions/{site.api('POST', f'/clubs/{self.slug}/competitions', **plan)['id']}"
        players = []
        for name, bot in (("Ann", None), ("Bo", None), ("Bot 1", "club"), ("Bot 2", "easy"), ("Bot 3", "easy")):
            players.append(site.api("POST", f"/clubs/{self.slug}/players", name=name, bot=bot)["id"])
            site.api("POST", f"{self.route}/entries", players=players[-1:], seed=len(players))
        with override_settings(SECRET_KEY=site.env["ALLFOURS_SECRET_KEY"]):
            links = [private_links.path_for(models.Player(pk=pk)) for pk in players[:2]]
        token = site.client.headers["Authorization"].split()[1]
        self.secrets = [token, *(link.split("/")[2] for link in links)]
        self.ann = Player(site.url, links[0], thinks_after=2)
        self.bo = Player([*site.urls.values()][-1], links[1], comes_with=self.ann)
        self.scorer = Scorer(site.url, token, self.slug, players[1:3])
        self.clients = [self.ann, self.bo, self.scorer]

    def until(self, check):
        """Wait until `check` is true, and fail at once if a process has died or a client has raised an error."""

        def look():
            assert [role for role, process in self.site.processes.items() if process.poll() is not None] == []
            for client in self.clients:
                if client.error:
                    raise client.error
            return check()

        return poll_slowly(look)

    def play_until_ann_thinks(self):
        # An outage from an earlier test could extend Ann's deadline, so it is deleted.
        self.until(lambda: not failing_checks(self.site) and self._all_heartbeats_are_fresh())
        sql(self.site, "DELETE FROM tournaments_outage")
        self.site.api("POST", f"{self.route}/start")
        for client in self.clients:
            client.start()
        self.until(lambda: self.ann.thinking.wait(5))
        self.held, self.deadline = self.ann.frame, self.ann.frame_at + self.ann.frame["seconds_left"]
        self.interrupted_at = datetime.now(UTC)

    def outlast_the_clock(self):
        """Sleep until Ann's time would have run out, and note the statuses that the scorer got during the fault."""
        time.sleep(max(0, self.deadline + 2 - time.monotonic()))
        self.answers_meanwhile = {status for at, status in [*self.scorer.answers.items()] if at > self.interrupted_at}

    def play_to_the_end(self):
        """Finish the tournament. Ann moves only after the site extends her clock, so she cannot outrun a time-out."""
        assert time.monotonic() > self.deadline
        self.until(lambda: self.ann.frame["revision"] > self.held["revision"] or self._time_outs())
        assert self._time_outs() == []
        assert (self.ann.frame["move"], self.ann.frame["seconds_left"] > 0) == (self.held["move"], True)
        self.ann.go_on.set()
        self.until(lambda: not failing_checks(self.site))
        self.until(lambda: self.site.api("GET", self.route)["state"] == "finished")
        assert "An outage was forgiven" in self.site.log

    def check_moves(self):
        """Check that the stored games hold every position that a player saw and every move that a player sent."""
        columns = "t.code, m.number, m.seat, m.text, m.made_by, CAST(g.start AS text)"
        rows = sql(self.site, f"SELECT {columns} {self._moves} ORDER BY t.id, m.number")
        positions, by_people = {}, {}
        for code, number, seat, text, made_by, start in rows:
            assert made_by != "clock", "someone ran out of time"
            before = positions[code, number - 1] if number > 1 else engine.replay(json.loads(start))
            positions[code, number] = before.deal(text.split()) if seat is None else before.apply(text)
            if made_by == "link":
                by_people[code, number - 1] = text
        assert by_people == self.ann.sent | self.bo.sent
        for (code, number), frame in [*self.ann.shown.items(), *self.bo.shown.items()]:
            if number:
                game = positions[code, number]
                felt = frames.serialize_game(game, ["", ""])
                assert [side["score"] for side in frame["sides"]] == list(game.scores)
                assert frame["you"]["cards"] == list(game.view(frame["you"]["seat"]).cards)
                assert (frame["trick"], frame["turned"]) == (felt["trick"], felt["turned"])
        self.games = len({code for (code, _), game in positions.items() if game.winner is not None})

    def check_results(self):
        """Check that every accepted result is stored once, and that the ratings equal a rebuild from the results."""
        site, results = self.site, f"FROM tournaments_result WHERE club_id = {self.club}"
        poll_slowly(lambda: not sql(site, f"SELECT 1 {results} AND NOT processed"))
        matches = [match for match in site.api("GET", f"{self.route}/matches")["items"] if match["games"]]
        assert [sorted(match["games"]) for match in matches] == [[0, 1]] * self.games
        assert self.games == 4

        stored = [_as_datetime(at) for (at,) in sql(site, f"SELECT played_at {results} AND match_id IS NULL")]
        answers = self.scorer.answers
        assert set(answers.values()) <= {201, 503, None}
        assert len(stored) == len(set(stored))
        assert set() < {at for at, status in answers.items() if status == 201} <= set(stored) <= set(answers)

        kept = self._ratings()
        paper_games = sum(2 + number % 4 for number, at in enumerate(answers, 1) if at in stored)
        assert sum(games for _, games in kept.values()) == 2 * (self.games + paper_games)
        rebuilt = site.run("rebuild_ratings", "--club", self.slug)
        assert rebuilt.stdout == f"Replayed {self.games + len(stored)} results.\n", rebuilt.stderr
        assert self._ratings() == {player: pytest.approx(row, abs=1e-9) for player, row in kept.items()}

    def _time_outs(self):
        return sql(self.site, f"SELECT text {self._moves} AND made_by = 'clock'")

    @property
    def _moves(self):
        tables = "JOIN games_game g ON g.id = m.game_id JOIN games_table t ON t.id = g.table_id"
        return f"FROM games_move m {tables} WHERE t.club_id = {self.club}"

    def _ratings(self):
        rows = self.site.api("GET", f"/clubs/{self.slug}/ratings")["items"]
        return {row["player"]: (row["rating"], row["games"]) for row in rows}

    def _all_heartbeats_are_fresh(self):
        heartbeats = [_as_datetime(at) for (at,) in sql(self.site, "SELECT last_at FROM tournaments_pulse")]
        return len(heartbeats) == len(self.site.urls) and (datetime.now(UTC) - min(heartbeats)).total_seconds() < 3


def _as_datetime(stored):
    """Return a stored time as a datetime. SQLite returns times as text."""
    return datetime.fromisoformat(stored).replace(tzinfo=UTC) if isinstance(stored, str) else stored
