"""After any sequence of changes, the ledger equals one that is rebuilt from the results."""

import random
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from core.errors import Conflict
from overview.players import merge
from tests.support.cast import matches_of
from tests.support.rating_changes import rating_changes
from tournaments.clubs.job_leases import LEASE_TIMEOUT, Lease
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import registration
from tournaments.models import Ledger, Rating, RatingChunk
from tournaments.people import details
from tournaments.ratings import ledger, ledger_writer, rebuilding
from tournaments.ratings.history import changes_by_result, ratings_before
from tournaments.ratings.k_factor import set_k_factor
from tournaments.ratings.leaderboards import Leaderboard
from tournaments.results import entry, friendlies
from tournaments.results.storage import SideScore, store_live_game

START = datetime(2026, 1, 1, tzinfo=UTC)


def by_the_formula(club):
    """Compute the ratings by the formula in docs/ratings.md, using none of the ledger's code."""
    club.refresh_from_db()
    ratings, played = {}, defaultdict(int)
    for result in club.results.filter(status="stands", rated=True).prefetch_related("sides__line_up"):
        sides = [(list(side.line_up.all()), side.games) for side in result.sides.all()]
        pool, n = "pairs" if len(sides[0][0]) == 2 else "singles", sum(result.games)
        means = [sum(ratings.get((p.pk, pool), p.start_rating) for p in ps) / len(ps) for ps, _ in sides]
        for at, (players, won) in enumerate(sides):
            rivals = [(means[other], sides[other][1]) for other in range(len(sides)) if other != at]
            surprise = sum(won - (won + lost) / (1 + 10 ** ((mean - means[at]) / 400)) for mean, lost in rivals)
            for player in players:
                k = club.k_factor or max(6, 700 / (19 + played[player.pk, pool] + n))
                ratings[player.pk, pool] = ratings.get((player.pk, pool), player.start_rating) + k * surprise / len(
                    rivals
                )
                played[player.pk, pool] += n
    return ratings


def assert_ledger_is_correct(cast):
    kept_up = cast.ledger()
    assert {row[:2]: row[2] for row in kept_up[0]} == pytest.approx(by_the_formula(cast.club))
    rebuilding.rebuild(cast.club)
    assert cast.ledger() == kept_up


class History:
    """Makes random changes of every kind that can affect the ratings."""

    def __init__(self, cast, seed):
        self.cast, self.rng, self.imports = cast, random.Random(seed), []
        self.matches = matches_of(cast.started(cast.players(8)[:3], format="round-robin"), state="ready")

    def step(self):
        changes = [self.record] * 3 + [self.correct, self.clear, self.score, self.play, self.import_results, self.undo]
        with suppress(Conflict):
            self.rng.choice([*changes, self.change_k, self.change_start_rating, self.merge])()

    def some_result(self):
        a, b, c, d = self.rng.sample(list(self.cast.club.players.values_list("pk", flat=True)), 4)
        sides = self.rng.choice([[[a], [b]], [[a], [b], [c]], [[a, b], [c, d]]])
        when = START + timedelta(days=self.rng.randrange(5))
        return {"sides": sides, "games": [self.rng.randint(1, 3) for _ in sides], "played_at": when}

    def one_of(self, rows):
        rows = list(rows)
        return self.rng.sample(rows, min(1, len(rows)))

    def record(self):
        friendlies.record_friendly(self.cast.owner, self.cast.club, **self.some_result())

    def correct(self):
        for result in self.one_of(self.cast.club.results.filter(status="stands", match=None)):
            friendlies.correct_friendly(self.cast.owner, result.pk, **self.some_result())

    def clear(self):
        for result in self.one_of(self.cast.club.results.filter(status="stands")):
            if result.match:
                entry.clear_result(self.cast.owner, result.match)
            else:
                friendlies.clear_friendly(self.cast.owner, result.pk)

    def score(self):
        self.cast.enter(self.rng.choice(self.matches), self.rng.choice([[1, 0], [0, 1]]))

    def play(self):
        sides = [SideScore(line_up=each, games=int(at == 0)) for at, each in enumerate(self.some_result()["sides"])]
        store_live_game(str(self.rng.random()), self.cast.club.pk, sides, rated=True, match_id=None, attempt=None)

    def import_results(self):
        rows = [f"2026-01-0{self.rng.randint(1, 5)},P1,N{self.rng.randrange(4)},{won}-9" for won in range(3)]
        sheet = "\n".join(["date,side a,side b,score", *rows, self.unique_row()])
        self.imports.append(self.cast.imported("results", sheet, answers={"figures": "games"}))

    def unique_row(self):
        return f"2026-01-03,P2,P3,{self.rng.randrange(30)}-30"

    def undo(self):
        for job in self.one_of(self.imports):
            self.cast.undo(job)

    def change_k(self):
        set_k_factor(self.cast.owner, self.cast.club, self.rng.choice([None, 16, 32]))

    def change_start_rating(self):
        for player in self.one_of(self.cast.club.players.all()):
            details.change_player(self.cast.owner, player, rating=self.rng.randint(1300, 1700))

    def merge(self):
        (duplicate,) = self.cast.players(["Twice"], rating=self.rng.choice([1500, 1600]))
        kept, other = self.rng.sample(list(self.cast.club.players.exclude(pk=duplicate.pk)), 2)
        self.cast.friendly(duplicate, other, played_at=self.some_result()["played_at"])
        merge.merge_players(self.cast.owner, kept, duplicate)


@pytest.mark.parametrize(("seed", "short", "chunk"), [(0, 500, 2), (1, 3, 100), (2, 3, 3)])
def test_any_history_of_changes_equals_a_rebuild_from_nothing(cast, monkeypatch, seed, short, chunk):
    monkeypatch.setattr(ledger_writer, "CHANGES_PER_CHUNK", chunk)
    monkeypatch.setattr(ledger, "MAX_INLINE_REPLAY", short)
    history = History(cast, seed)
    for step in range(45):
        history.step()
        history.rng.choice([cast.tasks.lose, cast.tasks.run, lambda: None])()
        if step % 15 == 14:
            cast.tasks.sweep()
            assert_ledger_is_correct(cast)
    assert len(rating_changes()) > 30


@pytest.fixture
def stale(cast, monkeypatch):
    """Return a history whose K has just changed, and which is too long to replay at once."""
    history = History(cast, 0)
    for _ in range(8):
        history.record()
    cast.tasks.run()
    monkeypatch.setattr(ledger, "MAX_INLINE_REPLAY", 3)
    monkeypatch.setattr(rebuilding, "BATCH_SIZE", 2)
    history.ledger_before = cast.ledger()
    set_k_factor(cast.owner, cast.club, 40)
    return history


def test_a_long_replay_is_hidden_until_it_is_whole_and_follows_what_changes_meanwhile(cast, stale):
    assert "being worked out again" in cast.browser(None).get("/clubs/red-lion/ratings/").text
    first, seen = cast.club.results.first(), []
    meanwhile = [
        stale.play,
        lambda: friendlies.correct_friendly(cast.owner, first.pk, played_at=timezone.now()),
        stale.merge,
        *[lambda: None] * 4,
        stale.play,
    ]

    def between_batches(done):
        seen.append({change.k for change in rating_changes()})
        if meanwhile:
            meanwhile.pop(0)()
            cast.tasks.run(only=["results.process"])

    rebuilding.catch_up(cast.club, between_batches)
    assert not meanwhile
    assert not any(40 in ks for ks in seen)
    assert_ledger_is_correct(cast)
    cast.tasks.sweep()
    assert Ledger.objects.count() == 1
    assert RatingChunk.in_any_ledger.count() == RatingChunk.objects.count()


def test_a_draw_is_not_seeded_by_ratings_that_are_being_replayed(cast, stale):
    cup = cast.draft()
    for player in cast.players(["Ann", "Bo"]):
        registration.enter(cast.owner, cup, [player])
    with pytest.raises(Conflict, match="being worked out again"):
        drafts.publish_draw(cast.owner, cup)
    cast.tasks.sweep()
    drafts.publish_draw(cast.owner, cup)
    assert len(matches_of(cup)) == 1


def test_a_rebuild_whose_worker_died_is_taken_over(cast, stale):
    Lease.take(Ledger.objects.create(club=cast.club, state="draft"))
    cast.tasks.sweep()
    assert cast.ledger() == stale.ledger_before
    Ledger.objects.update(heard_at=timezone.now() - LEASE_TIMEOUT)
    cast.tasks.sweep()
    assert cast.ledger() != stale.ledger_before
    assert_ledger_is_correct(cast)


def test_a_new_result_rewrites_only_its_players_last_chunks(cast):
    a, b = cast.players("AB")

    def queries_and_rewritten_chunks():
        had = set(RatingChunk.objects.values_list("pk", flat=True))
        with CaptureQueriesContext(connection) as made:
            cast.friendly(a, b)
        return len(made), len(had - set(RatingChunk.objects.values_list("pk", flat=True)))

    cast.friendly(a, b, played_at=START)
    queries, rewritten = queries_and_rewritten_chunks()
    cast.imported("results", "date,side a,side b,score\n" + "2020-01-01,A,B,1-0\n" * 600)
    assert queries_and_rewritten_chunks() == (queries, rewritten) == (queries, 2)
    assert (RatingChunk.objects.count(), Rating.objects.first().games) == (12, 603)


def test_history_reads_the_same_wherever_its_chunks_end(cast, monkeypatch):
    changes = History(cast, 4)
    for _ in range(50):
        changes.record()
    cast.tasks.run()
    players, results = list(cast.club.players.all()), list(cast.club.results.all())

    def read():
        boards = [Leaderboard(cast.club, "singles", on=on) for on in (None, *(date(2026, 1, day) for day in (1, 3, 4)))]
        tables = [board.lines(board.standings) for board in boards]
        for board, lines in zip(boards, tables, strict=True):
            board.add_trends(lines)
        before = [ratings_before("singles", players, (result.played_at, result.pk)) for result in results]
        return tables, before, [changes_by_result([result])[result.pk] for result in results]

    tables, before, by_result = read()
    for ratings, made in zip(before, by_result, strict=True):
        assert all(ratings[player.pk] == change.before for player, pool, change in made if pool == "singles")
    monkeypatch.setattr(ledger_writer, "CHANGES_PER_CHUNK", 5)
    rebuilding.rebuild(cast.club)
    assert RatingChunk.objects.count() > Rating.objects.count()
    assert read() == (tables, before, by_result)


def test_results_are_rated_in_order_of_time_to_a_fraction_of_a_second(cast):
    ann, bo = cast.players("AB")
    for microseconds, games in ((1_000_000, (1, 0)), (500_000, (0, 3)), (0, (2, 1)), (50, (0, 1)), (550_000, (4, 0))):
        cast.friendly(ann, bo, games=games, played_at=START + timedelta(microseconds=microseconds))
    rows = ledger_writer.load_appearances(ledger.rated_results(cast.club))
    assert [games for *_, games, _, player in rows if player == ann.pk] == [2, 0, 0, 4, 1]
    assert_ledger_is_correct(cast)
