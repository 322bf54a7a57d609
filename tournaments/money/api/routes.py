"""The routes for an event's or a season's money. Each has a twin for seasons, and the two share a function."""

from collections.abc import Iterable
from typing import Any

from ninja import Router, Status
from ninja.pagination import paginate

from core.api import Pagination, responses
from core.errors import Invalid
from tournaments.accounts.requests import ApiRequest
from tournaments.clubs.permissions import Power
from tournaments.models import Entry, Payment, Player, Pot, Team
from tournaments.money import payments, pots, terms
from tournaments.money.api import schemas
from tournaments.money.api.schemas import NewPayment, PaymentOut, PrizeOut, StatementOut, TermsIn, TermsOut
from tournaments.money.balances import Payer
from tournaments.money.currencies import Currency
from tournaments.money.prize_table import Award, Portion, PrizeTable
from tournaments.money.prizes import build_prize_sheet
from tournaments.money.statement import Statement

router = Router(tags=["Money"])
Json = dict[str, Any]
_NO_CURRENCY = Currency("", 0)


@router.get("/competitions/{int:id}/money", response=responses(200, TermsOut))
def get_terms(request: ApiRequest, id: int) -> Json:
    """Show an event's fee and prize table."""
    return _terms_out(pots.open_owner(request.auth, Power.SEE, competition_id=id)[1])


@router.get("/seasons/{int:id}/money", response=responses(200, TermsOut))
def get_season_terms(request: ApiRequest, id: int) -> Json:
    return _terms_out(pots.open_owner(request.auth, Power.SEE, season_id=id)[1])


@router.put("/competitions/{int:id}/money", response=responses(200, TermsOut))
def set_terms(request: ApiRequest, id: int, body: TermsIn) -> Json:
    """Replace an event's fee and prize table. Payments that are already recorded stay as they are."""
    return _set_terms(request, body, competition_id=id)


@router.put("/seasons/{int:id}/money", response=responses(200, TermsOut))
def set_season_terms(request: ApiRequest, id: int, body: TermsIn) -> Json:
    return _set_terms(request, body, season_id=id)


@router.get("/competitions/{int:id}/prizes", response=responses(200, list[PrizeOut]))
@paginate(Pagination)
def list_prizes(request: ApiRequest, id: int) -> list[Json]:
    """List the prizes and, once the event has finished, who wins them. Those who are level have an item each."""
    return _prizes_out(pots.open_owner(request.auth, Power.SEE, competition_id=id)[1])


@router.get("/seasons/{int:id}/prizes", response=responses(200, list[PrizeOut]))
@paginate(Pagination)
def list_season_prizes(request: ApiRequest, id: int) -> list[Json]:
    return _prizes_out(pots.open_owner(request.auth, Power.SEE, season_id=id)[1])


@router.get("/competitions/{int:id}/statement", response=responses(200, StatementOut))
def get_statement(request: ApiRequest, id: int) -> Json:
    """Show who has paid and who owes, and every payment."""
    return _statement_out(_open_pot(request, competition_id=id))


@router.get("/seasons/{int:id}/statement", response=responses(200, StatementOut))
def get_season_statement(request: ApiRequest, id: int) -> Json:
    return _statement_out(_open_pot(request, season_id=id))


@router.post("/competitions/{int:id}/payments", response=responses(201, PaymentOut))
def record_payment(request: ApiRequest, id: int, body: NewPayment) -> Status[Json]:
    """Record a payment, a refund or a waiver. Send an `Idempotency-Key`, so that a retry is counted once."""
    return _record(request, _open_pot(request, competition_id=id), body)


@router.post("/seasons/{int:id}/payments", response=responses(201, PaymentOut))
def record_season_payment(request: ApiRequest, id: int, body: NewPayment) -> Status[Json]:
    return _record(request, _open_pot(request, season_id=id), body)


@router.delete("/payments/{int:id}", response=responses(204, None))
def take_back_payment(request: ApiRequest, id: int) -> Status[None]:
    """Take back a payment that was recorded by mistake. It stays on the statement, and no longer counts."""
    payments.take_back_payment(request.auth, payments.find_payment(id))
    return Status(204, None)


def _open_pot(request: ApiRequest, **owner_id: int) -> Pot:
    return pots.require_pot(pots.open_owner(request.auth, Power.SCORE, **owner_id)[1])


def _set_terms(request: ApiRequest, body: TermsIn, **owner_id: int) -> Json:
    access, owner = pots.open_owner(request.auth, Power.ORGANISE, **owner_id)
    pot = pots.find_pot(owner)
    currency = pots.choose_currency(pot, body.currency.upper() or (pot.currency_code if pot else access.club.currency))
    prizes = {Award(each.ranking, each.place, each.level): _portion(each, currency, "prizes") for each in body.prizes}
    if len(prizes) < len(body.prizes):
        raise Invalid("Two prizes are for the same thing.", "prizes")
    kept = _portion(body.kept, currency, "kept") if body.kept else Portion()
    table = PrizeTable(prizes, kept, currency.from_decimal(body.added, "added"))
    chosen = terms.Terms(currency, currency.from_decimal(body.fee, "fee"), body.per, table)
    terms.set_terms(request.auth, owner, chosen, relabel=body.relabel)
    return _terms_out(owner)


def _portion(sent: schemas.PortionIn, currency: Currency, field: str) -> Portion:
    if sent.percent is not None and sent.amount is None:
        return Portion(int(sent.percent * 100), is_percentage=True)
    if sent.amount is not None and sent.percent is None:
        return Portion(currency.from_decimal(sent.amount, field))
    raise Invalid("Give either `amount` or `percent`.", field)


def _record(request: ApiRequest, pot: Pot, body: NewPayment) -> Status[Json]:
    keys = [f"{name}-{pk}" for name in ("entry", "player", "team") if (pk := getattr(body, name))]
    if len(keys) != 1:
        raise Invalid("Give one of `entry`, `player` and `team`.", "entry")
    currency = pots.currency_of(pot)
    amount = currency.from_decimal(body.amount, "amount")
    saved = payments.record_payment(request.auth, pot, keys[0], amount, body.kind, note=body.note)
    return Status(201, _payment_out(saved, currency))


def _amounts(source: object, currency: Currency, *names: str) -> Json:
    return {name: str(currency.to_decimal(getattr(source, name))) for name in names}


def _payers_out(payers: Iterable[Payer]) -> Json:
    payers = list(payers)
    players = [payer.pk for payer in payers if isinstance(payer, Player)]
    return {"players": players, "team": next((payer.pk for payer in payers if isinstance(payer, Team)), None)}


def _portion_out(portion: Portion, currency: Currency) -> Json:
    if portion.is_percentage:
        return {"amount": None, "percent": f"{portion.percent:f}"}
    return {"amount": str(currency.to_decimal(portion.value)), "percent": None}


def _terms_out(owner: pots.Owner) -> Json:
    pot = pots.find_pot(owner) or Pot(currency_code=owner.club.currency, decimals=0)
    currency, table = pots.currency_of(pot), pots.prize_table_of(pot)
    return {
        "currency": currency.code,
        "per": pot.per,
        "prizes": [award._asdict() | _portion_out(portion, currency) for award, portion in table.prizes.items()],
        "kept": _portion_out(table.kept, currency) if table.kept.value else None,
        **_amounts(pot, currency, "fee"),
        **_amounts(table, currency, "added"),
    }


def _prizes_out(owner: pots.Owner) -> list[Json]:
    sheet = build_prize_sheet(owner)
    currency = pots.currency_of(sheet.pot) if sheet.pot else _NO_CURRENCY
    return [
        {
            "title": prize.title,
            "name": prize.winner and prize.winner.name,
            "entry": prize.winner and prize.winner.entry_id,
            "shared": prize.is_shared,
            **prize.award._asdict(),
            **_amounts(prize, currency, "amount"),
        }
        for part in sheet.parts
        for prize in part.prizes
    ]


def _payment_out(payment: Payment, currency: Currency) -> Json:
    plain = {name: getattr(payment, name) for name in ("id", "kind", "note", "recorded_at", "taken_back_at")}
    return plain | _amounts(payment, currency, "amount") | _payers_out(share.payer for share in payment.shares.all())


def _statement_out(pot: Pot) -> Json:
    statement, currency = Statement(pot), pots.currency_of(pot)
    balances = [
        {
            "name": name,
            "entry": balance.subject.pk if isinstance(balance.subject, Entry) else None,
            **_payers_out(balance.payers),
            **_amounts(balance, currency, "due", "paid", "owes", "credit"),
        }
        for name, balance in statement.balances
    ]
    return {
        "currency": currency.code,
        "balances": balances,
        "payments": [_payment_out(payment, currency) for _, payment in statement.payments],
        **_amounts(statement, currency, "owed"),
        **_amounts(statement.split, currency, "received", "kept", "added", "pot"),
    }
