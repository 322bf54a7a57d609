"""Saving a scorepad's taps, and submitting its score."""

import pytest

from tests.support.cast import matches_of
from tests.support.concurrency import run_concurrently
from tests.tournaments.hall.scenes import under_way
from tournaments.clubs import private_links
from tournaments.competitions.entries import registration
from tournaments.competitions.matches.in_play import InPlay
from tournaments.hall import scorepad_json, scorepads
from tournaments.models import Pad, Report, Result
from tournaments.pairing.match_rules import MatchRule
from tournaments.results import entry

WIN = {"count": {"high": 0, "low": 0, "game": 0}}
POINT = {"point": {"kind": "penalty", "side": 1}}
SUBMIT = {"submit": True}


class Phone:
    """A client that has a scorepad open, and sends taps as the page's script does."""

    def __init__(self, cast, match, player=None, user=None):
        self.client = cast.browser(user)
        self.page = f"{private_links.path_for(player) if player else '/'}matches/{match.pk}/scorepad/"
        self.state = self.ask().json()["state"]

    def ask(self, *taps):
        path, headers = f"{self.page}taps/", {"X-Requested-With": "fetch"}
        if not taps:
            return self.client.get(path, headers=headers)
        return self.client.post(path, {"seen": self.state["seen"], "taps": taps}, "application/json", headers=headers)

    def send(self, **actions):
        """Send taps in order, named by their ids. Return the id and reason of any tap that is refused."""
        taps, lines = [], [line["id"] for line in self.state["lines"]]
        for name, action in actions.items():
            taps.append({"id": name, "after": lines[-1] if lines else None} | action)
            lines = lines[:-1] if "undo" in action else lines + [name] * ("submit" not in action)
        answer = self.ask(*taps).json()
        self.state = answer["state"]
        return answer["refused"] and tuple(answer["refused"].values())


@pytest.fixture
def match(cast):
    (match,) = matches_of(under_way(cast, cast.players("AB"), 1, house_rules={"target": 3}))
    return match


def players_of(match):
    return [side.players[0] for side in match.sides.all()]


def now(match):
    return matches_of(match.stage.competition, pk=match.pk)[0]


def test_taps_count_once_however_often_they_are_sent_and_undo_reopens_a_game(cast, match):
    phone = Phone(cast, match, user=cast.scorer)
    first = {"id": "a", "count": {"high": 0, "low": 1, "jack": 1, "game": 0}}
    batch = scorepads.TapBatch(seen=phone.state["seen"], taps=[first])
    assert run_concurrently(*[lambda: scorepads.save_taps(cast.scorer, match, batch)] * 2) == [None, None]
    assert phone.send(a=first, b={"count": {"high": 1, "low": 0}}, c=POINT) == ("c", "The match is over.")
    assert scorepads.load_state(match).scores == (2, 3)
    assert phone.send(d={"undo": "a"})[0] == "d"
    for _ in range(2):
        assert phone.send(e={"undo": "b"}, f={"point": {"kind": "penalty", "side": 0}}, g=SUBMIT) is None
    assert [side.points for side in Result.objects.get().sides.all()] == [3, 2]


def test_a_refused_tap_stops_those_behind_it(cast, match):
    phone = Phone(cast, match, user=cast.scorer)
    refused = phone.send(a=POINT, b={"count": {"high": 0, "game": 0}}, c=POINT)
    assert (refused, phone.state["taps"]) == (("b", "If any trump was dealt, somebody had Low."), ["a"])


def test_a_tap_is_refused_unless_its_phone_showed_the_last_mark(cast, match):
    one, other = (Phone(cast, match, player) for player in players_of(match))
    one.send(a=POINT)
    assert other.send(b=POINT, c=POINT) == ("b", "Another phone changed the score before this was sent.")
    other.send(d={"undo": "a"})
    # The first phone still shows its own mark, which has gone.
    assert (one.send(e=POINT)[0], one.send(e=POINT), scorepads.load_state(match).scores) == ("e", None, (0, 1))


def test_a_submission_is_of_the_score_that_the_phone_showed(cast, match):
    one, other = (Phone(cast, match, player) for player in players_of(match))
    one.send(a=WIN)
    other.state = one.state
    other.send(b={"undo": "a"}, c={"count": {"high": 1, "low": 1, "game": 1}})
    assert (one.send(d=SUBMIT)[0], Report.objects.count()) == ("d", 0)


def test_undoing_a_hand_withdraws_the_report_that_the_pad_made(cast, match):
    phone = Phone(cast, match, players_of(match)[0])
    phone.send(a=WIN, b=SUBMIT)
    assert (now(match).state, phone.state["submitted"]) == ("reported", True)
    phone.send(c={"undo": "a"})
    assert (now(match).state, now(match).attempt, phone.state["submitted"]) == ("ready", 1, False)
    phone.send(d={"count": {"high": 1, "low": 1, "game": 1}}, e=SUBMIT)
    assert [game["points"] for game in Report.objects.get().score["by_game"]] == [[0, 3]]


def test_a_pad_withdraws_neither_the_other_sides_report_nor_one_that_was_typed_in(cast, match):
    one, other = (Phone(cast, match, player) for player in players_of(match))
    one.send(a=WIN, b=SUBMIT)
    other.state = one.state
    other.send(c={"undo": "a"})
    assert other.state["note"].startswith("Reported by A: A won 1–0")
    other.client.post(other.page.removesuffix("scorepad/"), {"games": "0-1"})
    other.send(d=POINT)
    assert now(match).state == "disputed"


def test_nothing_follows_a_submission_that_became_the_result(cast, match):
    phone = Phone(cast, match, user=cast.scorer)
    assert (phone.send(a=WIN, b=SUBMIT, c={"undo": "a"})[0], phone.state["taps"]) == ("c", ["a", "b"])


def test_a_timed_knockout_that_is_level_cannot_be_submitted(cast):
    plan = {"house_rules": {"target": 1}, "match_rule": MatchRule("timed")}
    (match,) = matches_of(under_way(cast, cast.players("AB"), 1, **plan))
    phone = Phone(cast, match, user=cast.scorer)
    assert phone.send(a=SUBMIT) == ("a", "No game has been finished on this scorepad.")
    assert phone.send(b=WIN, c=POINT, d=SUBMIT)[1].startswith("This match cannot end drawn")
    assert (phone.state["taps"], Result.objects.count()) == (["b", "c"], 0)


def test_taps_made_before_the_desk_entered_or_cleared_a_result_are_refused(cast, match):
    phone = Phone(cast, match, players_of(match)[0])
    before = phone.state
    cast.enter(match, [0, 1])
    assert phone.send(a=POINT)[0] == "a"
    assert phone.state["closed"] == "The result of this match has been entered: B won 1–0."
    entry.clear_result(cast.owner, match)
    phone.state = before
    assert (phone.send(a=POINT)[0], phone.state["closed"], Pad.objects.count()) == ("a", None, 0)


def test_whoever_loses_their_place_to_a_correction_is_told_on_the_pad(cast):
    people = cast.players("ABCD")
    competition = under_way(cast, people, 2)
    semi_final = cast.beat(competition, "A", "D")
    cast.beat(competition, "B", "C")
    phone = Phone(cast, matches_of(competition, state="ready")[0], people[0])
    phone.send(a=POINT)
    cast.enter(semi_final, [0, 1], later="void")
    told = "Your match in Cup (Final) no longer stands as it was drawn"
    assert phone.ask().json()["detail"].startswith(told)
    for path in (phone.page, private_links.path_for(people[0]), private_links.path_for(people[1])):
        assert told in phone.client.get(path).text


def test_a_late_entry_that_stops_a_match_on_a_pad_is_asked_about_and_the_pad_is_told(cast):
    *people, late = cast.players("ABCD")
    competition = under_way(cast, people, 2)
    cast.beat(competition, "B", "C")
    phone = Phone(cast, matches_of(competition, state="ready")[0], people[1])
    phone.send(a=POINT)
    with pytest.raises(InPlay):
        registration.enter(cast.owner, competition, [late])
    assert phone.send(b=POINT) is None
    registration.enter(cast.owner, competition, [late], interrupt=True)
    assert "no longer stands as it was drawn" in phone.ask().json()["detail"]


def test_a_pad_that_the_first_release_stored_still_adds_up(cast):
    (match,) = matches_of(under_way(cast, cast.players("AB"), 1, preset="pitch"))
    no_low = {"high": 0, "game": 0, "hung": False, "bidder": 0, "bid": 2}
    taps = [{"id": "a", "count": no_low}, {"id": "b", "count": no_low}, {"id": "c", "undo": "b"}, {"id": "d"} | POINT]
    Pad.objects.create(match=match, attempt=1, taps=taps)
    assert scorepads.load_state(match).scores == (2, 1)


@pytest.mark.parametrize("taps", [[{"id": "a"}], [{"id": "a"} | POINT | SUBMIT], [{"id": "a"} | POINT] * 201])
def test_a_batch_that_is_not_taps_is_refused_whole(cast, match, taps):
    assert (Phone(cast, match, user=cast.scorer).ask(*taps).status_code, Pad.objects.count()) == (422, 0)


def test_a_cached_page_is_one_persons_and_holds_no_form_token(cast, match):
    phones = Phone(cast, match, players_of(match)[0]), Phone(cast, match, user=cast.scorer)
    by_link, signed_in = (phone.client.get(phone.page) for phone in phones)
    assert ("Cookie" in by_link.get("Vary", ""), "Cookie" in signed_in["Vary"]) == (False, True)
    for page in (by_link, signed_in):
        assert (page["Cache-Control"], "csrf" in page.text) == ("private, max-age=86400", False)
    assert phones[0].state["keeper"] != phones[1].state["keeper"]
    assert "no-store" in phones[0].ask()["Cache-Control"]


def test_pairs_with_the_same_first_names_get_different_buttons(cast):
    a, b, c, d = cast.players(["Ann Lee", "Bo King", "Ann Best", "Bo Ali"])
    (match,) = matches_of(under_way(cast, [[a, b], [c, d]], 1, entry_kind="pair"))
    assert scorepad_json.button_labels(list(match.sides.all())) == ["Ann L & Bo K", "Ann B & Bo A"]
