"""Sets up tables on a running site, with stacked decks and expired clocks.

A site offers no way to do either, so a helper process makes the changes in the site's database.
"""

import atexit
import json
import re
import subprocess
import sys
from functools import cache

from playwright.sync_api import expect

import engine
from tests.support.databases import MANAGE


def with_runs(*kicks):
    """Return a deck for two players that turns up these cards in order, with a run of the cards between them."""
    rest = [card for card in engine.PACK if card not in kicks]
    for run, kick in enumerate(kicks):
        rest.insert(12 + 7 * run, kick)
    return rest


def two_at_a_table(site, ann, bo, preset, cards, script="", **rules):
    """Seat two guests, with Ann dealing the first hand from `cards`. Each page runs `script` as it loads."""
    code = _call_in_site(site, _create_table, preset, rules)
    link = f"{site.url}/tables/{code}/"
    for seat, person in enumerate((ann, bo)):
        submit(person, f"{link}seats/{seat}/", name=person.name)
        person.page.goto(link)
    expect(bo.page.locator("#hand button")).to_have_count(6)
    _call_in_site(site, _redeal, code, cards)
    for person in (ann, bo):
        person.page.add_init_script(script or ";")
        person.page.reload()
    return link


def submit(person, page, action=None, **fields):
    """Post a form with a person's cookies, but without the cost of rendering. Return where the site redirects."""
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', person.page.request.get(page).text())[1]
    response = person.page.request.post(action or page, form={"csrfmiddlewaretoken": token} | fields, max_redirects=0)
    assert response.status == 302, response.text()
    return response.headers["location"]


def run_out_of_time(site, url):
    _call_in_site(site, _expire_turn, _code_in(url))


def redeal(site, url, cards, dealer):
    """Start a table's game again, with this deck and this dealer."""
    _call_in_site(site, _redeal, _code_in(url), cards, dealer)


def _code_in(url):
    return url.rstrip("/").rsplit("/", 1)[1]


def _call_in_site(site, function, *arguments):
    helper = _helper_process(site)
    print(json.dumps([function.__name__, arguments]), file=helper.stdin, flush=True)
    answer = helper.stdout.readline()
    assert answer, f"{function.__name__} failed, and its traceback is in the captured stderr"
    return json.loads(answer)


@cache
def _helper_process(site):
    """Start one helper for each site, since starting Django for every call would cost more than the call."""
    command = [sys.executable, MANAGE, "shell", "-v0", "-c", f"import {__name__} as helper; helper.serve_calls()"]
    helper = subprocess.Popen(command, env=site.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    atexit.register(helper.communicate)
    return helper


# The functions below run in the helper process. They import Django late, once it is set up for the site.


def serve_calls():
    for line in sys.stdin:
        name, arguments = json.loads(line)
        print(json.dumps(globals()[name](*arguments)), flush=True)


def _create_table(preset, house_rules):
    from games.models import Seat, Table
    from games.tables.seats import create_table

    table = Table(title=engine.PRESETS[preset].title, preset=preset)
    rules = engine.preset(preset, players=2, partnerships=False, **house_rules)
    create_table(table, rules, [Seat(), Seat()])
    return table.code


def _expire_turn(code):
    from django.utils import timezone

    from games.models import Table
    from tournaments.models import Outage

    # A busy machine can make the site miss a heartbeat. That counts as an outage, which would restart the turn.
    Outage.objects.all().delete()
    assert Table.objects.filter(code=code).exclude(deadline=None).update(deadline=timezone.now())


def _redeal(code, deck, dealer=0):
    from games.models import Move, Table
    from games.play import saving
    from games.play.table_state import lock_table

    with lock_table(Table.objects.get(code=code).pk) as state:
        table, start = state.table, engine.new_game(state.game.rules, dealer)
        table.game.start = engine.record(start)
        table.game.save()
        table.game.moves.all().delete()
        table.move_number += 1
        Move.objects.create(game=table.game, number=table.move_number, text=" ".join(deck), made_by="site")
        state.game = start.deal(deck)
        table.position, table.due_at, table.deadline = engine.record(state.game), None, None
        saving.save_table(state)
