"""Tests which games and moves count in a player's accuracy, when they are reviewed, and where the figure shows."""

from datetime import timedelta

import pytest
from django.core.cache import cache
from django.utils import timezone

from engine.bots import coach
from engine.bots.coach import reviews as engine_reviews
from games.coach import accuracy, idle_reviews, reviews
from games.coach.demo import add_rated_games
from games.models import DealSet, Game, Move, Outing, Review, SeatAccuracy, Table, Visit
from overview.players import merge, privacy
from tests.games.scenes import host_casual_table, play_game, seated_match
from tournaments.models import Club, Result


@pytest.fixture(autouse=True)
def quick_coach(monkeypatch, settings):
    settings.IDLE_REVIEWS = True
    for effort in ("_FINDING", "_COMPARING", "_CONFIRMING", "_DEALS_A_MOMENT"):
        monkeypatch.setattr(engine_reviews, effort, 1)
    monkeypatch.setattr(idle_reviews, "_REST_SECONDS", 0)


@pytest.fixture
def rivals(cast):
    """Return the owner's and the member's players, who have played one rated game that is not yet reviewed."""
    players = [cast.player_of(cast.owner), cast.player_of(cast.member)]
    add_rated_games(players, 1)
    cast.tasks.run()
    return players


def sweep(cast):
    idle_reviews.sweep()
    cast.tasks.run()


def overall(player, pool="singles"):
    return accuracy.load_accuracies([player.pk], pool).get(player.pk)


def cost_every_decision(monkeypatch, cost):
    review = coach.review

    def fixed(game, **options):
        found = review(game, **options)
        return found._replace(costs=[each._replace(cost=cost) for each in found.costs])

    monkeypatch.setattr(coach, "review", fixed)


def test_accuracy_shows_beside_the_rating_once_a_game_is_reviewed(cast, rivals, monkeypatch):
    ann, visitor, api, ledger = rivals[0], cast.browser(None), cast.api(cast.outsider), cast.ledger()
    pages, route = (ann.get_absolute_url(), "/clubs/red-lion/ratings/"), f"/players/{ann.pk}/accuracy"
    assert not any("Error rate" in visitor.get(page).text for page in pages)
    told = [who for who in (cast.owner, cast.member) if "Your accuracy" in cast.browser(who).get(pages[0]).text]
    assert told == [cast.owner]
    assert api.ok("GET", route) == {"singles": None, "pairs": None}

    cost_every_decision(monkeypatch, 0.0125)
    sweep(cast)
    assert all("1.25%" in visitor.get(page).text for page in pages)
    in_pairs = visitor.get(f"{pages[0]}?pool=pairs").text
    assert (in_pairs.count("Error rate 1.25%"), "Accuracy in" in in_pairs) == (1, False)
    report, decisions = api.ok("GET", route)["singles"], Review.objects.get().findings["decisions"][0]
    assert (report["overall"]["decisions"], report["overall"]["given_up"]) == (decisions, pytest.approx(0.0125))
    assert (sum(part["accuracy"]["decisions"] for part in report["parts"]), report["trend"]) == (decisions, None)
    listed = {row["player"]: row["accuracy"] for row in api.ok("GET", "/clubs/red-lion/ratings")["items"]}
    assert listed[ann.pk] == report["overall"]
    assert privacy.export_player_data(cast.owner, ann)["accuracy"][0]["decisions"] == decisions
    assert cast.ledger() == ledger

    Club.objects.update(is_public=False)
    assert api("GET", route).status_code == 404


def test_a_review_links_to_the_accuracies_that_its_game_counts_in(cast, rivals):
    page, visitor = f"{Game.objects.get().get_absolute_url()}review/", cast.browser(cast.member)
    visitor.post(page)
    cast.tasks.run()
    for player in rivals:
        link = f'<a href="{player.get_absolute_url()}?pool=singles#accuracy">{player}’s accuracy</a>'
        assert link in visitor.get(page).text
    Result.objects.update(status=Result.Status.CLEARED)
    assert "#accuracy" not in visitor.get(page).text


def test_only_the_latest_games_count_and_ten_of_them_give_a_trend(cast, rivals, monkeypatch):
    add_rated_games(rivals, 10)
    cast.tasks.run()
    for number, game in enumerate(Game.objects.order_by("pk")):
        accuracy.count_game(game, [coach.Decision(1, 0, 0, "begging", 0.5 if number < 6 else 0.1)])
    monkeypatch.setattr(accuracy.accuracy, "RECENT_GAMES", 10)
    assert (overall(rivals[0])[:3], overall(rivals[1])) == ((10, 10, pytest.approx(0.3)), None)
    page = cast.browser(None).get(rivals[0].get_absolute_url()).text
    assert "Improving:" in page
    assert "10.00% in the last 5 games, and 50.00% in the 5 before" in page
    assert (
        cast.api(cast.outsider).ok("GET", f"/players/{rivals[0].pk}/accuracy")["singles"]["trend"]["direction"]
        == "improving"
    )
    assert accuracy.load_accuracies([rivals[0].pk], "singles", timezone.now() - timedelta(days=1)) == {}


def test_moves_that_were_made_for_a_player_do_not_count(cast, rivals):
    second_deal = Move.objects.filter(seat=None)[1].number
    Move.objects.filter(seat=0, number__gt=second_deal).update(made_by="clock")
    Move.objects.filter(seat=1).update(made_by="bot")
    costs = coach.cost_decisions(reviews.engine.replay(reviews.records.build_record(Game.objects.get())))
    sweep(cast)
    assert overall(rivals[0]).decisions == sum((each.seat, each.hand) == (0, 1) for each in costs) > 0
    assert overall(rivals[1]) is None


def test_partners_each_get_their_own_accuracy_in_pairs(cast):
    _, table = seated_match(cast, pairs=True, preset="trinidad", house_rules={"target": 5})
    play_game(cast, table)
    cast.tasks.run()
    sweep(cast)
    counted = [(overall(each.player), overall(each.player, "pairs").decisions) for each in Outing.objects.all()]
    assert counted == [(None, decisions) for decisions in Review.objects.get().findings["decisions"]]


@pytest.mark.parametrize("kind", ["unrated", "casual", "duplicate"])
def test_other_games_are_not_reviewed_unasked_and_never_count(cast, rivals, kind):
    if kind == "unrated":
        Result.objects.update(rated=False)
    elif kind == "casual":
        Game.objects.update(result=None)
    else:
        Table.objects.update(deal_set=DealSet.objects.create(title="Deals", preset="seven-up", rules={}))
    sweep(cast)
    assert (Review.objects.count(), Game.objects.get().awaits_accuracy) == (0, False)
    Game.objects.update(awaits_accuracy=True)
    reviews.review_game(Game.objects.get(), lambda share: None)
    assert not SeatAccuracy.objects.exists()


def test_games_between_bots_are_left_alone(cast, rivals):
    Outing.objects.update(bot="club")
    sweep(cast)
    assert (Review.objects.count(), Game.objects.get().awaits_accuracy) == (0, False)


def test_accuracy_follows_a_merge_an_erasure_and_a_cleared_result(cast, rivals):
    sweep(cast)
    before = overall(rivals[1])
    kept = merge.merge_players(cast.owner, cast.players(["Zelda"])[0], rivals[1])
    assert overall(kept) == before is not None
    privacy.anonymise(cast.owner, kept)
    assert overall(kept) == before
    Result.objects.update(status=Result.Status.CLEARED)
    assert overall(kept) is overall(rivals[0]) is None


def test_a_review_that_was_asked_for_goes_first_and_counts_once(cast, rivals):
    add_rated_games(rivals, 1)
    cast.tasks.run()
    reviews.request_review(older := Game.objects.earliest("pk"), "someone")
    idle_reviews.review_next_game()
    assert not SeatAccuracy.objects.exists()
    cast.tasks.run()
    reviews.review_game(older, lambda share: None)
    assert [row.outing.game for row in SeatAccuracy.objects.all()] == [older, older]


def test_a_backlog_is_worked_off_one_game_a_sweep_and_old_reviews_are_kept(cast, rivals, django_assert_num_queries):
    old = {"moments": [{"at": 0, "chances": [0.5, 0.5]}], "mistakes": [], "decisions": [7, 7]}
    old |= {name: [0, 0] for name in ("by_cards", "by_play", "given_up")}
    review = Review.objects.create(game=Game.objects.get(), state="done", findings=old, touched_at=timezone.now())
    add_rated_games(rivals, 1)
    cast.tasks.run()
    for games, is_waiting in ((1, True), (2, False)):
        sweep(cast)
        assert (overall(rivals[0]).games, Game.objects.get(review=review).awaits_accuracy) == (games, is_waiting)
    assert "7 decisions" in cast.browser(None).get(f"{review.game.get_absolute_url()}review/").text
    with django_assert_num_queries(1):
        idle_reviews.sweep()
    assert not cast.tasks.waiting


def test_nothing_is_reviewed_while_anyone_plays_or_thinks(cast, rivals, settings):
    host_casual_table(cast.scorer, ["easy"])
    cast.tasks.run()
    long_ago = timezone.now() - 2 * idle_reviews.LONGEST_THOUGHT
    sweep(cast)
    Table.objects.update(changed_at=timezone.now() - 2 * idle_reviews.QUIET)
    Visit.objects.update(began_at=long_ago)
    sweep(cast)
    Table.objects.update(changed_at=long_ago)
    settings.IDLE_REVIEWS = False
    sweep(cast)
    assert not Review.objects.exists()
    settings.IDLE_REVIEWS = True
    sweep(cast)
    assert overall(rivals[0]).games == 1


@pytest.mark.parametrize("event", ["a table opens", "a review is asked for", "the site stops"])
def test_an_idle_review_gives_way_and_is_done_later(cast, rivals, monkeypatch, event):
    review = coach.review

    def disturbed(game, progress):
        if event == "a table opens":
            host_casual_table(cast.scorer, ["open"])
        elif event == "a review is asked for":
            reviews.request_review(Game.objects.get(), "someone")
        else:
            monkeypatch.setattr(idle_reviews.worker_state, "should_stop", 0)
        return review(game, progress=progress)

    monkeypatch.setattr(coach, "review", disturbed)
    for wait in ("_BURST_SECONDS", "_CHECK_SECONDS"):
        monkeypatch.setattr(idle_reviews, wait, 0)
    idle_reviews.review_next_game()
    assert (SeatAccuracy.objects.count(), Game.objects.get().awaits_accuracy) == (0, True)
    assert cache.get(idle_reviews._LEASE) is None


def test_a_game_that_the_coach_cannot_review_does_not_hold_up_the_rest(cast, rivals, monkeypatch):
    monkeypatch.setattr(coach, "review", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        idle_reviews.review_next_game()
    idle_reviews.sweep()
    assert not cast.tasks.waiting
