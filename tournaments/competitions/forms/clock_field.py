"""The form field for choosing the clock of online games."""

from django import forms

from tournaments.pairing.clocks import CLOCK_CHOICES, Clock


class ClockField(forms.TypedChoiceField):
    """Offers the standard clocks and the current one. If no value is sent, the current clock is kept."""

    def __init__(self, current: Clock, label: str = "Clock") -> None:
        clocks = {_key(clock): clock for clock in (*CLOCK_CHOICES, current)}
        choices = [(key, str(clock).capitalize()) for key, clock in clocks.items()]
        super().__init__(label=label, choices=choices, coerce=clocks.get, initial=_key(current), required=False)
        self.current = current

    def clean(self, value: str | None) -> Clock:
        clock: Clock = super().clean(value) if value else self.current
        return clock


def _key(clock: Clock) -> str:
    return f"{clock.turn_seconds}+{clock.reserve_seconds}" if clock else "none"
