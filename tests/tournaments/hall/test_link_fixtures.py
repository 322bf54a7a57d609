"""Tests what a private link's page says of where and when its player plays."""

from datetime import timedelta

from tests.support.cast import matches_of
from tests.support.pages import Page
from tests.tournaments.hall.scenes import under_way
from tests.tournaments.leagues.scenes import london, member_v_scorer
from tournaments.clubs import private_links
from tournaments.models import Call, Competition, Match, Pick


def link_text(cast, player):
    return Page(cast, None, private_links.path_for(player)).text


def test_a_link_gives_the_next_fixtures_in_order_of_date_with_their_venues(cast, time_machine):
    time_machine.move_to(london("2026-10-01 12:00"))
    first, home, away = member_v_scorer(cast)
    player, venue = home.players.get(), first.venue
    cup = cast.draft([player])
    Competition.objects.filter(pk=cup.pk).update(starts_at=london("2026-10-24 14:00"), venue="<b>Parish Hall</b>")
    second = matches_of(first.stage.competition)[1]
    now, coming = link_text(cast, player).split("Coming up")
    assert f"Tue 20 Oct, 19:00 against {away} at {venue}" in now
    assert coming.index("Cup Sat 24 Oct 2026, 13:00 · <b>Parish Hall</b>") < coming.index(f"Against {away} Tue 27 Oct")
    assert (f"20:00 GMT · {second.venue}" in coming, "20 Oct" in coming) == (True, False)

    Match.objects.filter(pk=first.pk).update(starts_at=first.starts_at + timedelta(days=30))
    now, coming = link_text(cast, player).split("Coming up")
    assert ("27 Oct" in now, "19 Nov" in coming) == (True, True)


def test_a_link_gives_a_players_own_table_in_a_block(cast):
    ann, bo = cast.players(["Ann", "Bo"])
    (match,) = matches_of(under_way(cast, [ann, bo], 8))
    Competition.objects.update(venue="Parish Hall")
    Call.objects.update(table=5, size=4)
    Pick.objects.create(side=match.sides.all()[0], board=3, player=ann)
    assert "Table 7 against Bo Your team has tables 5–8. at Parish Hall" in link_text(cast, ann)
    assert "Tables 5–8 against Ann at Parish Hall" in link_text(cast, bo)
