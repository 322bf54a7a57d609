"""Recording money, and keeping it through every change to the entries and the players."""

import pytest

from core.errors import Conflict, Forbidden, Invalid
from overview.players import merge, privacy
from tests.support.cast import entry_named
from tests.support.concurrency import run_concurrently
from tests.support.pages import Page
from tests.support.stored_text import tables_holding
from tests.tournaments.hall.scenes import in_a_hall
from tests.tournaments.leagues.scenes import draft_season
from tests.tournaments.money.scenes import charge, ledger, pay
from tournaments.clubs import players, private_links
from tournaments.competitions import setup
from tournaments.competitions.entries import registration, replacement, teams, withdrawals
from tournaments.hall import desk, next_event
from tournaments.leagues import seasons
from tournaments.money import payments, pots
from tournaments.money.balances import key_of, own_debt


def test_a_club_that_charges_nothing_sees_no_money_and_its_ticks_become_payments(cast):
    a, b, c, d = cast.players("ABCD")
    event = in_a_hall(cast, [[a, b], [c, d]], 2, entry_kind="pair")
    desk.mark_entry(cast.scorer, entry_named(event, "A & B"), paid=True)
    for name, paid in (("Eve", True), ("Fay", False)):
        desk.check_in_by_name(cast.owner, event, name, paid)
    desk.draw_partners(cast.owner, event)
    for path in ("", "desk/"):
        text = Page(cast, cast.owner, f"/competitions/{event.pk}/{path}").text
        assert not any(word in text for word in ("Entry fee", "owe", "Prizes", "to pay"))

    page = Page(cast, cast.organiser, f"/competitions/{event.pk}/money/settings/")
    assert "The desk has ticked 2 as paid" in page.text
    page = page.press("Save", currency="GBP", fee="£10")
    assert "Received £15.00 Still owed £15.00" in page.text
    assert ledger(event) == {"A & B": (1000, 0), "C & D": (0, 1000), "Eve & Fay": (500, 500)}
    charge(cast, event, 400, "player")
    assert ledger(event) == {"A & B": (1000, 0), "C & D": (0, 800), "Eve & Fay": (500, 300)}
    assert "£10.00 paid, £2.00 too much" in Page(cast, cast.scorer, f"/competitions/{event.pk}/desk/").text
    assert pots.describe_fee(pots.find_pot(next_event.repeat_event(cast.owner, event))) == "£4.00 for each player"


def test_the_desks_switch_records_what_is_unpaid_once_and_takes_it_back_once(cast):
    event = in_a_hall(cast, cast.players("AB"), 1)
    pot, entry = charge(cast, event, 500), entry_named(event, "A")
    stale = Page(cast, cast.scorer, f"/competitions/{event.pk}/desk/")
    pay(cast, pot, entry, 200)
    stale.press("Paid")
    assert ledger(event)["A"] == (200, 300)
    run_concurrently(*[lambda: desk.mark_entry(cast.scorer, registration.find_entry(entry.pk), paid=True)] * 2)
    assert ledger(event)["A"] == (500, 0)
    api = cast.api(cast.scorer)
    assert [each["paid"] for each in api.ok("GET", f"/competitions/{event.pk}/hall/desk")["entries"]] == [True, False]
    for _ in "12":
        api.ok("PUT", f"/entries/{entry.pk}/check-in", {"checked_in": True, "paid": False})
    assert ledger(event)["A"] == (200, 300)
    assert [line.in_words.summary for line in cast.club.audit_entries.all()[:2]] == [
        "Took back a payment of £3.00 from A, in Cup",
        "Recorded a payment of £3.00 from A, in Cup",
    ]


def test_part_payments_refunds_waivers_and_mistakes(cast):
    a, b = cast.players("AB")
    event = cast.draft([[a, b]])
    pot, entry = charge(cast, event, 1000), event.entries.get()
    page = Page(cast, cast.scorer, f"/pots/{pot.pk}/balances/{key_of(entry)}/")
    assert "Type 1000 or 1.00" in page.press("Record a payment", amount="1.000").text
    sent = {"amount": "4,50", "payer": key_of(a), "kind": "payment", "form_key": "a double tap"}
    assert [cast.browser(cast.scorer).post(page.path, sent).status_code for _ in "12"] == [302, 302]
    assert "Owes £5.50 · paid £4.50" in Page(cast, cast.scorer, f"/competitions/{event.pk}/money/").text
    assert "changed while you had the page open" in page.press("Record a payment", amount="4.50", form_key="new").text
    rest = pay(cast, pot, entry, 550)
    assert [(str(share.payer), share.amount) for share in rest.shares.all()] == [("A", 50), ("B", 500)]
    with pytest.raises(Invalid, match=r"more than the £10\.00 that has been paid"):
        pay(cast, pot, entry, 1001, "refund")
    refund = pay(cast, pot, b, 500, "refund")
    with pytest.raises(Conflict, match="Take the refund back first"):
        payments.take_back_payment(cast.scorer, rest)
    with pytest.raises(Forbidden):
        payments.record_payment(cast.scorer, pot, key_of(entry), 500, "waiver")
    pay(cast, pot, entry, 500, "waiver")
    assert ledger(event) == {"A & B": (500, 0)}
    for mistake in (refund, refund, rest):
        payments.take_back_payment(cast.scorer, mistake)
    assert ledger(event) == {"A & B": (450, 50)}


def test_money_follows_people_through_removal_a_new_partner_replacement_and_withdrawal(cast):
    a, b, c, d, e = cast.players("ABCDE")
    event = in_a_hall(cast, [[a, b], [c, d]], 2, entry_kind="pair")
    pot = charge(cast, event, 1000)
    pay(cast, pot, entry_named(event, "A & B"), 1000)
    registration.remove_entry(cast.owner, entry_named(event, "A & B"))
    assert ledger(event) == {"C & D": (0, 1000), "A": (500, 0), "B": (500, 0)}
    with pytest.raises(Conflict, match="holds payments"):
        setup.delete_competition(cast.owner, event)
    with pytest.raises(Conflict, match="cannot be removed"):
        players.remove_player(cast.owner, b)

    desk.check_in_by_name(cast.owner, event, "A")
    desk.check_in_by_name(cast.owner, event, "Gus", paid=True)
    desk.draw_partners(cast.owner, event)
    assert ledger(event) == {"C & D": (0, 1000), "A & Gus": (1000, 0), "B": (500, 0)}
    cast.api(cast.owner).ok("POST", f"/competitions/{event.pk}/start")
    replacement.replace_entry(cast.owner, entry_named(event, "A & Gus"), [b, e])
    assert ledger(event) == {"C & D": (0, 1000), "B & E": (500, 500), "A & Gus": (1000, 0)}
    withdrawals.withdraw(cast.owner, entry := entry_named(event, "B & E"))
    assert ledger(event)["B & E"] == (500, 500)
    pay(cast, pot, entry, 500, "refund")
    pay(cast, pot, entry, 500, "waiver")
    assert ledger(event)["B & E"] == (0, 0)


def test_a_merge_and_an_erasure_keep_the_amounts(cast):
    kept, twin = cast.players(["Wilma Ord", "W Ord"])
    event = cast.draft([twin])
    pot = charge(cast, event, 500)
    pay(cast, pot, twin, 300, note="Cheque 77 from Wilma Ord")
    kept = merge.merge_players(cast.owner, kept, twin)
    assert ledger(event) == {"Wilma Ord": (300, 200)}
    assert str(privacy.export_player_data(cast.owner, kept)["payments"][0]["amount"]) == "3.00"
    kept = privacy.anonymise(cast.owner, kept)
    assert (ledger(event), tables_holding("Wilma"), tables_holding("Cheque")) == ({kept.name: (300, 200)}, [], [])


def test_payments_keep_their_currency(cast):
    event, other = cast.draft(cast.players("A")), cast.draft()
    payment = pay(cast, charge(cast, event, 500), event.entries.get(), 500)
    charge(cast, other, 500, currency="JPY")
    cast.club.refresh_from_db()
    assert (cast.club.currency, pots.describe_fee(pots.find_pot(event))) == ("JPY", "£5.00 for each player")
    with pytest.raises(Conflict, match="Take them back first"):
        charge(cast, event, 500, currency="JPY", relabel=True)
    page = Page(cast, cast.owner, f"/competitions/{event.pk}/money/settings/").press("Save", currency="TTD")
    assert "the site does not convert them" in page.text
    assert "Received $5.00" in page.press("Save", relabel="on").text
    with pytest.raises(Conflict, match="has just been changed"):
        pay(cast, payment.pot, event.entries.get(), 100)
    payments.take_back_payment(cast.owner, payment)
    assert (charge(cast, event, 1250, currency="KWD").payments.count(), ledger(event)) == (0, {"A": (0, 1250)})


def test_a_seasons_teams_pay_for_their_squads_and_only_the_debtor_is_told(cast):
    season = draft_season(cast, "Crown", "Swan")
    captain, mate, rival = cast.player_of(cast.member), *cast.players("MR")
    crown, swan = cast.club.teams.order_by("name")
    teams.save_team(cast.owner, crown, "Crown", [mate], captain)
    teams.save_team(cast.owner, swan, "Swan", [rival], None)
    pot = charge(cast, season, 300, "player")
    pay(cast, pot, crown, 100)
    assert ledger(season) == {"Crown": (100, 500), "Swan": (0, 300)}
    assert [own_debt(pot, player) for player in (captain, mate, rival)] == [500, 300, 300]
    pay(cast, pot, mate, 300)
    assert [own_debt(pot, player) for player in (captain, mate)] == [200, 0]
    pages = [Page(cast, user, season.get_absolute_url()).text for user in (cast.member, cast.outsider)]
    assert [("£3.00 for each player" in text, "You owe £2.00" in text) for text in pages] == [
        (True, True),
        (True, False),
    ]
    link = cast.browser(None).get(private_links.path_for(rival), follow=True).text
    assert ("You owe <b>£3.00" in link, "£2.00" in link) == (True, False)

    pot = charge(cast, season, 2000)
    assert [own_debt(pot, player) for player in (captain, mate)] == [1600, 0]
    registration.remove_entry(cast.owner, crown.entries.get())
    for refused in (lambda: teams.delete_team(cast.owner, crown), lambda: seasons.delete_season(cast.owner, season)):
        with pytest.raises(Conflict, match="payments"):
            refused()
    registration.enter(cast.owner, season.divisions[1], team=crown)
    pay(cast, pot, crown.entries.get(), 150, "refund")
    assert (ledger(season)["Crown"], mate.payment_shares.last().amount) == ((250, 1750), -50)
