"""Stacked decks and hurried clocks. A running site has no way in for them, so they go straight to its database."""

from playwright.sync_api import expect

import engine


def with_runs(*kicks):
    """A deck for two that turns up these cards, with a run between each and the next."""
    rest = [card for card in engine.PACK if card not in kicks]
    for run, kick in enumerate(kicks):
        rest.insert(12 + 7 * run, kick)
    return rest


def two_at_a_table(site, ann, bo, preset, cards, script="", **rules):
    """Ann deals the first hand from `cards`. Each page runs `script` as it loads."""
    link = ann.host(preset, {"Opponent": "open"}, layout=2, **rules)
    bo.join_as_guest(link)
    expect(bo.page.locator("#hand button")).to_have_count(6)
    _in_site(site, link, redeal, 0, cards)
    for each in (ann, bo):
        each.page.add_init_script(script or ";")
        each.page.reload()
    return link


def run_out_of_time(site, url):
    _in_site(site, url, end_turn)


def _in_site(site, url, function, *arguments):
    call = f"{function.__name__}(*{(url.rstrip('/').rsplit('/', 1)[1], *arguments)!r})"
    done = site.run("shell", "-c", f"from {__name__} import {function.__name__}; {call}")
    assert done.returncode == 0, done.stderr


def end_turn(code):
    from django.utils import timezone

    from games.models import Table
    from tournaments.models import Outage

    # A busy machine can make a site miss a pulse, and the turn would then be given again.
    Outage.objects.all().delete()
    assert Table.objects.filter(code=code).exclude(deadline=None).update(deadline=timezone.now())


def redeal(code, dealer, deck):
    from games.models import Move, Table
    from games.play import saving
    from games.play.table_state import lock_table

    with lock_table(Table.objects.get(code=code).pk) as sitting:
        table, start = sitting.table, engine.new_game(sitting.game.rules, dealer)
        table.game.start = engine.record(start)
        table.game.save()
        table.game.moves.all().delete()
        table.move_number += 1
        Move.objects.create(game=table.game, number=table.move_number, text=" ".join(deck), made_by="site")
        sitting.game = start.deal(deck)
        table.position, table.due_at, table.deadline = engine.record(sitting.game), None, None
        saving.save_table(sitting)
