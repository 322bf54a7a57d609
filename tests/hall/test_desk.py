from tests.hall.scenes import in_a_hall
from tournaments.competitions import draws
from tournaments.hall import desk


def test_the_desk_pairs_singles_drops_no_shows_and_repeats_the_event(cast):
    a, b, c, d = cast.players("ABCD")
    competition = in_a_hall(cast, [[a, b], [c, d]], 4, entry_kind="pair", cap=3, name="Club Night")
    for names in ("b and a", "E", "F", "G", "E", "H & I"):
        desk.walk_in(cast.owner, competition, names)
    (drawn,) = desk.draw_partners(cast.owner, competition)
    assert (drawn.name, drawn.waiting, list(map(str, desk.singles(competition.hall)))) == ("E & F", True, ["G"])
    desk.close_desk(cast.owner, competition)
    draws.start(cast.owner, competition)
    assert {entry.name for entry in competition.entries.filter(waiting=False)} == {"A & B", "H & I", "E & F"}

    again = desk.same_again(cast.owner, competition)
    assert (again.name, again.hall.tables, again.options.cap) == ("Club Night 2", 4, 3)
    assert [(entry.name, entry.checked_in) for entry in again.entries.all()] == [("A & B", False), ("H & I", False)]


def test_the_desk_remembers_which_half_of_a_pair_has_paid(cast, client):
    competition = in_a_hall(cast, [], 2, preset="trinidad", entry_kind="pair")
    for name, paid in (("Lee, Tom", True), ("Lee, Tom", False), ("Uma", False)):
        desk.walk_in(cast.owner, competition, name, paid)
    (pair,) = desk.draw_partners(cast.owner, competition)
    client.force_login(cast.owner)
    page = client.get(f"/competitions/{competition.pk}/desk/").text
    assert (pair.paid, "Lee, Tom has paid" in page, "Waiting for a partner" in page) == (False, True, False)
    desk.walk_in(cast.owner, competition, "Vic", paid=True)
    desk.walk_in(cast.owner, competition, "Wes", paid=True)
    assert desk.draw_partners(cast.owner, competition)[0].paid
