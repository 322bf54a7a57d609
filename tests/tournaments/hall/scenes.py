"""Short ways to set up an event in a hall, and to read its room."""

from tests.support.cast import describe_match
from tournaments.competitions.draw import drafts
from tournaments.hall import desk
from tournaments.hall.floor import Floor


def in_a_hall(cast, field, room, **plan):
    competition = cast.draft(field, **plan)
    desk.set_up_hall(cast.owner, competition, room, None)
    return competition


def under_way(cast, field, room, **plan):
    competition = in_a_hall(cast, field, room, **plan)
    drafts.publish_draw(cast.owner, competition)
    cast.tasks.run()
    return competition


def floor_of(competition):
    return Floor(desk.get_hall(competition))


def at_tables(competition):
    return {each.call.table: describe_match(each.match) for each in floor_of(competition).seated}
