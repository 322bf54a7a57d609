"""Tests of table chat, and of flagging a game to the organisers."""

import pytest

from core.errors import Conflict, Forbidden, Invalid, RateLimited
from games.live import chat
from games.models import Flag
from games.play.participants import Person
from games.tables import flags
from tests.games.scenes import current_state, frame_seen_by, move, seated_match


def texts(table, seated):
    return [line["text"] for line in chat.recent_lines(table, seated)]


def test_spectators_hear_the_players_but_not_the_other_way(cast, two_people):
    table = two_people[0]
    chat.post_line(table, Person(cast.owner), " Good \0\n luck\u202e ")
    chat.post_line(table, Person(cast.outsider), "She has the Jack")
    assert (texts(table, True), texts(table, False)) == (["Good luck"], ["Good luck", "She has the Jack"])
    with pytest.raises(Forbidden, match="Sign in"):
        chat.post_line(table, Person(guest="watching"), "Hello")


def test_chat_has_limits_and_one_persons_do_not_touch_anothers(cast, two_people):
    table = two_people[0]
    for text in (" \n", "x" * 201):
        with pytest.raises(Invalid):
            chat.post_line(table, Person(cast.owner), text)
    for number in range(5):
        chat.post_line(table, Person(cast.owner), str(number))
    with pytest.raises(RateLimited):
        chat.post_line(table, Person(cast.owner), "5")
    chat.post_line(table, Person(cast.member), "Hush")
    assert texts(table, True) == [*"01234", "Hush"]


@pytest.mark.parametrize(("pairs", "rated"), [(True, True), (True, False), (False, True)])
def test_chat_is_off_only_during_the_hands_of_a_rated_partnership_game(cast, pairs, rated):
    _, table = seated_match(cast, pairs=pairs, rated=rated)
    cast.tasks.run()
    chat.post_line(current_state(table).table, Person(cast.outsider), "Spectators may")
    if pairs and rated:
        assert "chat" not in frame_seen_by(cast.member, table)["you"]["may"]
        with pytest.raises(Conflict, match="Chat is off"):
            chat.post_line(current_state(table).table, Person(cast.member), "Lead trumps")
        while current_state(table).to_act:
            move(table)
    chat.post_line(current_state(table).table, Person(cast.member), "Well played")
    assert texts(table, True) == ["Well played"]


def test_a_flag_reaches_the_organisers_with_what_was_said(cast):
    _, table = seated_match(cast, pairs=True)
    chat.post_line(table, Person(cast.scorer), "Something rude")
    chat.post_line(table, Person(cast.outsider), "A spectator’s remark")
    with pytest.raises(Forbidden):
        flags.raise_flag(cast.outsider, table, "I was only watching")
    cast.browser(cast.member).post(f"{table.get_absolute_url()}flag/", {"reason": "They were rude"})
    assert [len(flags.unsettled_flags(user)) for user in (cast.organiser, cast.scorer, cast.outsider)] == [1, 0, 0]

    for page in ("/", "/clubs/red-lion/", "/my-matches/"):
        assert b"Member has flagged a game" in cast.browser(cast.organiser).get(page).content
    organiser, (flag,) = cast.browser(cast.organiser), flags.unsettled_flags(cast.organiser, cast.club)
    url = f"{flag.table.get_absolute_url()}referee/"
    page = organiser.get(url).content.decode()
    # This organiser has a seat here, so is kept from the spectators' chat like any other player.
    assert ["They were rude" in page, "Something rude" in page, "remark" in page] == [True, True, False]
    organiser.post(url, {"do": "settle", "flag": Flag.objects.get().pk})
    assert not flags.unsettled_flags(cast.owner)
