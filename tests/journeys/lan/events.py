"""Sets up an event in a hall, with names as long as real ones can be."""

from itertools import product

FIRST = ["Bernadette", "Christopher", "Émile", "Jo", "Marguerite", "Winston", "Anne-Marie", "Devendra"]
LAST = ["Ramnarinesingh", "Ali", "Featherstonehaugh", "O’Brien", "Baptiste-Williams", "Lee"]
PEOPLE = [f"{first} {last}" for last, first in product(LAST, FIRST)]


def pairs(count):
    return [f"{PEOPLE[number]} & {PEOPLE[number + count]}" for number in range(count)]


def in_a_hall(hall, organiser, names, room, minutes="", start=True, **plan):
    """Enter these, with "&" between partners, and run the event on `room` tables. Return the event's path."""
    plan = {"name": "Open", "format": "knockout", "preset": "all-fours"} | plan
    path = f"/competitions/{hall.api('POST', f'/clubs/{hall.slug}/competitions', **plan)['id']}"
    for seed, name in enumerate(names, 1):
        hall.api("POST", f"{path}/entries", players=[hall.player(each) for each in name.split(" & ")], seed=seed)
    organiser.page.goto(f"{path}/hall/")
    organiser.fill("Tables in the room", str(room))
    organiser.fill("Minutes for a match", str(minutes))
    organiser.press("Save")
    organiser.page.wait_for_url("**/desk/")
    if start:
        hall.api("POST", f"{path}/start")
    return path
