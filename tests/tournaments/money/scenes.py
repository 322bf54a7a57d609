"""Short ways to set a fee and prizes, and to read who owes and who wins."""

from tournaments.money import payments, pots, terms
from tournaments.money.balances import key_of, list_balances
from tournaments.money.currencies import find_currency
from tournaments.money.prize_table import Award, PrizeTable
from tournaments.money.prizes import build_prize_sheet
from tournaments.money.typed_amounts import parse_portion


def charge(cast, owner, fee, per="entry", prizes=(), currency="GBP", relabel=False, **table):
    """Set a fee in minor units. `prizes` maps awards to text such as "50%", or lists such texts by place."""
    currency = find_currency(currency)
    prizes = prizes if isinstance(prizes, dict) else {Award(place=at): text for at, text in enumerate(prizes, 1)}
    table = PrizeTable({award: parse_portion(text, currency, "") for award, text in prizes.items()}, **table)
    return terms.set_terms(cast.owner, owner, terms.Terms(currency, fee, per, table), relabel=relabel)


def pay(cast, pot, subject, amount, kind="payment", **options):
    return payments.record_payment(cast.owner, pot, key_of(subject), amount, kind, **options)


def ledger(owner):
    """Return what each name has paid and still owes, and check that no money has gone missing."""
    pot = pots.find_pot(owner)
    balances = list_balances(pot)
    assert sum(balance.paid for balance in balances) == pot.payments.received()
    return {str(balance): (balance.paid, balance.owes) for balance in balances}


def winnings(owner):
    owner = type(owner).objects.get(pk=owner.pk)
    prizes = [prize for part in build_prize_sheet(owner).parts for prize in part.prizes if prize.amount]
    return [(prize.title, prize.winner and prize.winner.name, prize.amount) for prize in prizes]
