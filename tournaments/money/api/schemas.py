from datetime import datetime
from decimal import Decimal
from typing import Annotated, Literal

from ninja import Field, Schema

from core.api import Body, Count, Id
from tournaments.models import Pot
from tournaments.models.money import NOTE_LENGTH
from tournaments.money.currencies import MAX_AMOUNT
from tournaments.money.payments import Kind
from tournaments.money.prize_table import MAX_PRIZES, STANDINGS

#: Amounts are in whole units, such as pounds. Answers give them as text, so that no client has to round them.
Amount = Annotated[Decimal, Field(ge=0, le=MAX_AMOUNT, max_digits=15, decimal_places=3, examples=["5.50"])]
Percent = Annotated[Decimal, Field(ge=0, le=100, decimal_places=2, examples=["12.5"])]


class PortionIn(Body):
    """Give `amount` or `percent`."""

    amount: Amount | None = None
    percent: Percent | None = None


class PrizeIn(PortionIn):
    """Give `amount` or `percent`. Percentages share what is left of the pot after the fixed amounts."""

    ranking: str = Field(STANDINGS, max_length=40, description="`place`, or a ranking such as `most-games-won`.")
    place: Count = 1
    level: Count | None = Field(None, description="In a season: the division's level, or 0 for the cup.")


class TermsIn(Body):
    currency: str = Field("", max_length=3, description="An ISO 4217 code. By default the present one, or the club's.")
    fee: Amount = Decimal(0)
    per: Pot.Per = Pot.Per.ENTRY
    prizes: list[PrizeIn] = Field([], max_length=MAX_PRIZES)
    kept: PortionIn | None = Field(None, description="What the club keeps of the money received.")
    added: Amount = Field(Decimal(0), description="What the club or a sponsor adds to the pot.")
    relabel: bool = Field(False, description="Change the currency of the recorded payments, converting nothing.")


class PortionOut(Schema):
    amount: str | None
    percent: str | None


class PrizeLineOut(PortionOut):
    ranking: str
    place: int
    level: int | None


class TermsOut(Schema):
    currency: str = Field(description="Empty if the club has never set a fee or a prize.")
    fee: str
    per: Pot.Per
    prizes: list[PrizeLineOut]
    kept: PortionOut | None
    added: str


class PrizeOut(Schema):
    title: str
    ranking: str
    place: int
    level: int | None
    amount: str
    name: str | None = Field(description="The winner. Null until the competition has finished, or if there is none.")
    entry: int | None
    shared: bool


class NewPayment(Body):
    """Give one of `entry`, `player` and `team`."""

    entry: Id | None = None
    player: Id | None = None
    team: Id | None = None
    amount: Amount
    kind: Kind = "payment"
    note: str = Field("", max_length=NOTE_LENGTH)


class PaymentOut(Schema):
    id: int
    kind: Literal["payment", "refund", "waiver"]
    amount: str = Field(description="Negative for a refund.")
    players: list[int]
    team: int | None
    note: str
    recorded_at: datetime
    taken_back_at: datetime | None


class BalanceOut(Schema):
    name: str
    entry: int | None = Field(description="Null for a player or a team that is in no entry.")
    players: list[int]
    team: int | None
    due: str
    paid: str
    owes: str
    credit: str = Field(description="What has been paid beyond what is due.")


class StatementOut(Schema):
    currency: str
    received: str
    owed: str
    kept: str
    added: str
    pot: str
    balances: list[BalanceOut]
    payments: list[PaymentOut]
