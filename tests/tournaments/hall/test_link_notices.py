"""What a private link says when a draw is taken back."""

from tests.support.cast import matches_of
from tournaments.clubs import private_links
from tournaments.competitions.draw import drafts, taking_back
from tournaments.hall import desk


def test_a_link_stops_saying_that_a_match_is_off_once_there_is_a_new_one(cast):
    ann, bo = cast.players(["Ann", "Bo"])
    competition = cast.draft([ann, bo])
    desk.set_up_hall(cast.owner, competition, 1, None)

    def link():
        cast.tasks.run()
        return cast.browser(None).get(private_links.path_for(ann)).text

    for _ in range(2):
        drafts.publish_draw(cast.owner, competition)
        assert "is off" not in link()
        taking_back.take_back_draw(cast.owner, competition, interrupt=True)
        assert link().count("is off") == 1
    drafts.publish_draw(cast.owner, competition)
    cast.enter(matches_of(competition)[0], [0, 1])
    assert "Cup was won by Bo" in link()
