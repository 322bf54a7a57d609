from typing import Any

from django import forms
from django.http import QueryDict

from core.errors import Invalid
from core.stale_pages import StalePage, fingerprint
from tournaments.clubs.namesakes import with_labels
from tournaments.models import Player, Pot
from tournaments.models.money import NOTE_LENGTH
from tournaments.money import pots, typed_amounts
from tournaments.money.balances import Balance, key_of
from tournaments.money.currencies import Currency, currency_names, local_currency_code
from tournaments.money.prize_table import CUP, MAX_PRIZES, STANDINGS, Award, Portion, PrizeTable
from tournaments.money.rankings import award_titles
from tournaments.money.terms import Terms

_ROWS_AT_A_TIME = 3


def _amount_field(
    label: str, help_text: str = "", *, required: bool = False, inputmode: str = "text"
) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "off", "inputmode": inputmode})
    return forms.CharField(
        label=label, help_text=help_text, required=required, max_length=typed_amounts.MAX_LENGTH, widget=widget
    )


def _award_key(award: Award) -> str:
    return f"{award.level}/{award.ranking}/{award.place}"


class TermsForm(forms.Form):
    """Edits the fee and the prize table. A row with no amount is no prize."""

    relabel = forms.BooleanField(label="The payments were really made in this currency", required=False)
    fee = _amount_field("Entry fee", "Leave it empty for none.", inputmode="decimal")
    per = forms.ChoiceField(label="For", choices=Pot.Per, widget=forms.RadioSelect)
    kept = _amount_field("The club keeps", "An amount, or a percentage of the fees, such as 10%.")
    added = _amount_field("The club or a sponsor adds", inputmode="decimal")

    #: The view sets this when a change of currency is refused, so that the page offers `relabel`.
    offers_relabel = False

    def __init__(self, data: QueryDict | None, owner: pots.Owner) -> None:
        self.pot, self.titles = pots.find_pot(owner), award_titles(owner)
        self.saved = pots.prize_table_of(self.pot)
        super().__init__(data, initial=self._initial(owner))
        # A pot keeps its currency even if that has since gone out of use.
        names = {self.pot.currency_code: "As recorded"} if self.pot else {}
        names = {code: name for code, name in names.items() if code not in currency_names()} | currency_names()
        currencies = [("", "Choose…"), *((code, f"{name} ({code})") for code, name in names.items())]
        self.fields["currency"] = forms.ChoiceField(choices=currencies, error_messages={"required": "Choose one."})
        self._add_rows(data)
        if data is not None:
            # A row that has just been added was not sent, and starts with its suggestion.
            self.data = {award.name: award.initial for award, _ in self.rows} | data.dict()

    @property
    def seen(self) -> str:
        """One fingerprint for all the terms, since the number of rows differs from one showing to the next."""
        pot = self.pot
        return fingerprint(pot and (pot.currency_code, pot.fee, pot.per, pot.prize_values))

    @property
    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"award_{row}"], self[f"prize_{row}"]) for row in range(self.row_count)]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.data.get("seen", self.seen) != self.seen:
            self.add_error(None, StalePage("The fee or the prize table").message)
        if code := data.get("currency"):
            currency = pots.choose_currency(self.pot, code)
            fee, added = (self._read(name, currency, percentages=False).value for name in ("fee", "added"))
            kept, prizes = self._read("kept", currency), self._read_prizes(currency)
            try:
                self.terms = Terms(currency, fee, data.get("per", ""), PrizeTable(prizes, kept, added))
            except Invalid as refusal:
                self.add_error(f"prize_{self._last_filled_row()}", refusal.message)
        return data

    def _read(self, name: str, currency: Currency, percentages: bool = True) -> Portion:
        if not (text := self.cleaned_data.get(name)):
            return Portion()
        try:
            if percentages:
                return typed_amounts.parse_portion(text, currency, name)
            return Portion(typed_amounts.parse_amount(text, currency, name))
        except Invalid as refusal:
            self.add_error(name, refusal.message)
            return Portion()

    def _read_prizes(self, currency: Currency) -> dict[Award, Portion]:
        awards, prizes = {_award_key(award): award for award in self.titles}, {}
        for row in range(self.row_count):
            portion, award = self._read(f"prize_{row}", currency), awards.get(self.cleaned_data.get(f"award_{row}", ""))
            if portion.value and (award is None or award in prizes):
                self.add_error(f"award_{row}", "That has a prize already." if award else "Choose what this is for.")
            elif portion.value and award:
                prizes[award] = portion
        return prizes

    def _last_filled_row(self) -> int:
        return max(row for row in range(self.row_count) if self.cleaned_data.get(f"prize_{row}"))

    def _initial(self, owner: pots.Owner) -> dict[str, Any]:
        club = owner.club
        if self.pot is None:
            return {"currency": club.currency or local_currency_code(owner.time_zone), "per": Pot.Per.ENTRY}
        currency = pots.currency_of(self.pot)
        portions = {"fee": Portion(self.pot.fee), "kept": self.saved.kept, "added": Portion(self.saved.added)}
        portions |= {f"prize_{row}": portion for row, portion in enumerate(self.saved.prizes.values())}
        amounts = {name: typed_amounts.as_typed(portion, currency) for name, portion in portions.items()}
        return {"currency": currency.code, "per": self.pot.per, **amounts}

    def _add_rows(self, data: QueryDict | None) -> None:
        """Add a row for each prize, and some empty ones that suggest the best places which have no prize yet."""
        places = [award for award in self.titles if award.ranking == STANDINGS and award not in self.saved.prizes]
        spare = max(_ROWS_AT_A_TIME, 2 * sum(award.place == 1 for award in places)) if not self.saved.prizes else 1
        sent = sum(f"award_{row}" in (data or ()) for row in range(MAX_PRIZES))
        wanted = (sent or len(self.saved.prizes) + spare) + _ROWS_AT_A_TIME * ("more" in (data or ()))
        self.row_count = min(wanted, MAX_PRIZES)
        best = sorted(places, key=lambda award: award.place)
        first = sorted(best[:spare], key=lambda award: (award.level == CUP, award.level or 0, award.place))
        suggested = [*self.saved.prizes, *first, *best[spare:]]
        choices = [("", "Choose…"), *((_award_key(award), title) for award, title in self.titles.items())]
        for row in range(self.row_count):
            self.fields[f"award_{row}"] = forms.ChoiceField(
                choices=choices,
                initial=_award_key(suggested[row]) if row < len(suggested) else "",
                required=False,
                widget=forms.Select({"aria-label": f"Prize {row + 1} is for"}),
            )
            self.fields[f"prize_{row}"] = _amount_field(f"Prize {row + 1}")
            self.fields[f"prize_{row}"].widget.attrs |= {"aria-label": f"Prize {row + 1}", "placeholder": "Prize"}


class PaymentForm(forms.Form):
    amount = _amount_field("Amount", required=True, inputmode="decimal")
    note = forms.CharField(help_text="Optional, such as “cheque”.", max_length=NOTE_LENGTH, required=False)
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in ("payment", "refund", "waiver")])

    def __init__(self, data: QueryDict | None, pot: Pot, balance: Balance) -> None:
        self.currency, self.balance = pots.currency_of(pot), balance
        super().__init__(data, initial={"amount": typed_amounts.as_typed(Portion(balance.unpaid), self.currency)})
        players = [payer for payer in balance.payers if isinstance(payer, Player)]
        #: Whether the money could be one player's, and not the whole entry's.
        self.asks_whose = len(balance.payers) > 1 and (players == balance.payers or pot.per == Pot.Per.PLAYER)
        choices = [("", str(balance)), *((key_of(player), label) for player, label in with_labels(players))]
        self.fields["payer"] = forms.ChoiceField(label="Whose money", choices=choices, required=False)

    @property
    def seen(self) -> str:
        return self.balance.seen

    def clean_amount(self) -> int:
        try:
            return typed_amounts.parse_amount(self.cleaned_data["amount"], self.currency)
        except Invalid as refusal:
            raise forms.ValidationError(refusal.message) from refusal
