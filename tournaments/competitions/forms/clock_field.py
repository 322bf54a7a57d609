from django import forms

from tournaments.pairing.clocks import CLOCK_CHOICES, Clock


def clock_key(clock: Clock) -> str:
    return f"{clock.turn_seconds}+{clock.reserve_seconds}" if clock else "none"


class ClockField(forms.TypedChoiceField):
    """The usual clocks, and the present one if it was set some other way. Left out, it keeps the present one."""

    def __init__(self, present: Clock, label: str = "Clock") -> None:
        clocks = {clock_key(clock): clock for clock in (*CLOCK_CHOICES, present)}
        super().__init__(
            label=label,
            choices=[(key, str(clock).capitalize()) for key, clock in clocks.items()],
            coerce=clocks.get,
            initial=clock_key(present),
            required=False,
        )
        self.present = present

    def clean(self, value: str | None) -> Clock:
        chosen: Clock = super().clean(value) if value else self.present
        return chosen
