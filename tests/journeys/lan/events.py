"""Sets up an event in a hall, with names as long as real ones can be."""

from itertools import product

FIRST = ["Bernadette", "Christopher", "Émile", "Jo", "Marguerite", "Winston", "Anne-Marie", "Devendra"]
LAST = ["Ramnarinesingh", "Ali", "Featherstonehaugh", "O’Brien", "Baptiste-Williams", "Lee"]
PEOPLE = [f"{first} {last}" for last, first in product(LAST, FIRST)]


def pairs(count):
    return [f"{PEOPLE[number]} & {PEOPLE[number + count]}" for number in range(count)]


def in_a_hall(hall, names, room, minutes="", start=True, **plan):
    """Make an event of these names, with "&" between partners, on `room` tables. Return the event's path."""
    plan = {"name": "Open", "format": "knockout", "preset": "all-fours"} | plan
    path = f"/competitions/{hall.api('POST', f'/clubs/{hall.slug}/competitions', **plan)['id']}"
    for seed, name in enumerate(names, 1):
        hall.api("POST", f"{path}/entries", players=[hall.player(one) for one in name.split(" & ")], seed=seed)
    hall.submit(f"{path}/hall/", tables=room, minutes=minutes, check_in_open="on")
    if start:
        hall.api("POST", f"{path}/start")
    return path
