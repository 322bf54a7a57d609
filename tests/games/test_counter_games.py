"""Tests what frames and pages show of Irish Don, Phat, Pedro and ten-point Pitch."""

import random
import re
from html import unescape
from itertools import count

import pytest

import engine
from games.history import replays
from games.models import Game
from games.play import endings, frames, moves, narration
from games.play.participants import Person
from tests.engine.positions import deck
from tests.games.scenes import current_state, frame_seen_by, host_casual_table, sit, stack_deck
from tests.support.cast import matches_of
from tests.support.pages import Page
from tournaments.models import Competition
from tournaments.pairing.match_rules import MatchRule

NAMES = ["Ann", "Bo", "Cy", "Di"]


def random_hand(preset, seed, **house_rules):
    """Return each position of a hand that is played at random."""
    rules, chance = engine.preset(preset, target=999, **house_rules), random.Random(seed)
    games = [engine.new_game(rules).deal(chance.sample(rules.pack, len(rules.pack)))]
    while games[-1].to_act is not None:
        games.append(games[-1].apply(chance.choice(games[-1].legal_actions())))
    return games


@pytest.mark.parametrize("low_to", ["holder", "capturer"])
@pytest.mark.parametrize("preset", ["pedro", "pitch-ten"])
def test_the_points_shown_during_play_are_those_of_the_count(preset, low_to):
    for seed in range(20):
        *_, final = games = random_hand(preset, seed, low_to=low_to)
        counted = [sum(award.points for award in final.hand.taken if award.side == side) for side in (0, 1)]
        assert frames.serialize_game(final, NAMES)["taken"] == counted
        lines = [line for game in games for line in narration.describe_last_move(game, NAMES)]
        said = " ".join(line["text"] for line in lines if line["kind"] == "counters-taken")
        assert sum(map(int, re.findall(r"(\d+) for the", said))) == sum(counted)


def test_a_carried_muck_is_shown_until_it_is_won():
    rules = engine.preset("phat")
    games = [engine.new_game(rules, carried=carried).deal(rules.pack) for carried in (0, 16)]
    assert [frames.serialize_game(game, NAMES)["muck"] for game in games] == [None, 24]


def test_other_games_frames_have_none_of_these_fields():
    assert not {"draw", "taken", "muck"} & frames.serialize_game(random_hand("setback", 1)[-1], NAMES).keys()


def test_a_spectator_sees_the_draw_and_its_discards_and_a_counter_says_why_it_stays(cast, monkeypatch):
    others = [" ".join(rank + suit for rank in "6789TJQKA") for suit in "CDS"]
    stack_deck(monkeypatch, deck(["AH KH QH TH 5H 5D 2H 3H 2S", *others], dealer=3), dealer=3)
    table = host_casual_table(cast.owner, ["easy"] * 3, "pedro")

    def act(action):
        cast.tasks.run()
        moves.make_move(table.pk, current_state(table).table.move_number, action, Person(cast.owner))

    for action in ("bid 14", "trumps H", "discard 3H"):
        act(action)
    you = frame_seen_by(cast.owner, table)["you"]
    assert (you["to_discard"], you["legal"]) == (1, ["discard QH", "discard KH"])
    assert set(you["why_not"]) == {"AH", "TH", "5H", "5D", "2H"}
    assert frame_seen_by(None, table)["draw"] == {
        "robber": 3,
        "kept": [8, 0, 0, 0],
        "held": [8, 6, 6, 6],
        "discards": [{"seat": 0, "card": "3H"}],
        "out": [],
    }


@pytest.mark.parametrize("preset", ["irish-don", "phat", "pedro", "pitch-ten"])
def test_an_online_match_of_hands_records_the_score_that_its_replay_reaches(cast, preset):
    pairs = [cast.players(names, bot="club") for names in ("AB", "CD")]
    cup = cast.started(pairs, online=True, preset=preset, format="round-robin", match_rule=MatchRule("hands", 2))
    cast.tasks.run()
    (match,), game = matches_of(cup), Game.objects.get()
    final = engine.replay(cast.browser(None).get(f"{game.table.get_absolute_url()}games/1.json").json())
    assert (match.state, match.figures, len(final.hands)) == ("done", list(final.scores), 2)


def test_a_tied_muck_reaches_the_next_hand_at_a_table_and_in_its_replay(cast, monkeypatch):
    tied = next(final for seed in count() if (final := random_hand("phat", seed)[-1]).carried)
    stack_deck(monkeypatch, tied.hand.deck, dealer=0)
    users = [cast.owner, cast.member, cast.scorer, cast.organiser]
    table = host_casual_table(cast.owner, ["open"] * 3, "phat")
    for number in (1, 2, 3):
        sit(table, users[number], number)
    cast.tasks.run()
    for number, (seat, card) in enumerate((play for trick in tied.hand.tricks for play in trick.plays), 1):
        moves.make_move(table.pk, number, f"play {card}", Person(users[seat]))
    moves.deal({table.pk: 53})
    assert frame_seen_by(None, table)["muck"] == 16
    for user in users[::2]:
        endings.resign(table.pk, Person(user), 1)
    assert replays.reveal_hand(Game.objects.get(), 2)[0]["muck"] == 16


def test_every_list_of_games_is_grouped_by_where_they_are_played(cast):
    challenge = f"/players/{cast.player_of(cast.member).pk}/challenge/"
    cast.player_of(cast.owner)
    events = [f"/clubs/red-lion/competitions/new/?occasion={occasion}" for occasion in ("other", "duplicate")]
    expected = [(region, list(presets)) for region, presets in engine.presets_by_region().items()]
    for path in ("/lobby/", "/play/", "/play/find/", challenge, *events):
        groups = re.findall(r'<optgroup label="(.+?)">(.+?)</optgroup>', Page(cast, cast.owner, path).html, re.DOTALL)
        assert [(unescape(name), re.findall(r'value="(.+?)"', options)) for name, options in groups] == expected, path


def test_a_duplicates_form_has_no_target_whichever_game_is_chosen(cast):
    form = Page(cast, cast.owner, "/clubs/red-lion/competitions/new/?occasion=duplicate")
    refetched = re.search(r'hx-get="(.+?)"', form.html)[1]
    for page in (form, Page(cast, cast.owner, f"{refetched}&preset=phat")):
        assert "House rules" in page.text
        assert not re.search("Usually played to|Points to win|Another game", page.text)
    form.press("Create and take entries", name="Cup", preset="pedro")
    assert Competition.objects.get().preset == "pedro"
