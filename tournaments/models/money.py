"""The record of an event's or a season's money. Every amount is a whole number of minor units, such as pence."""

from typing import Self

from django.db import models
from django.db.models import Q, Sum
from django.utils import timezone

from tournaments.models.clubs import Player, Team
from tournaments.models.competitions import Competition
from tournaments.models.leagues import Season

NOTE_LENGTH = 80


class Pot(models.Model):
    """The fee and the prize table of one event or one season."""

    class Per(models.TextChoices):
        ENTRY = "entry", "Each entry"
        PLAYER = "player", "Each player"

    competition = models.OneToOneField(Competition, models.CASCADE, null=True, blank=True, related_name="pot")
    season = models.OneToOneField(Season, models.CASCADE, null=True, blank=True, related_name="pot")
    #: A copy of the club's currency and its number of decimals, so that no later change can alter a recorded amount.
    currency_code = models.CharField(max_length=3)
    decimals = models.PositiveSmallIntegerField(default=2)
    fee = models.PositiveBigIntegerField(default=0)
    per = models.CharField(max_length=8, choices=Per, default=Per.ENTRY)
    #: `tournaments.money.prize_table.PrizeTable`, as JSON.
    prize_values = models.JSONField(default=dict, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(competition=None, season__isnull=False) | Q(competition__isnull=False, season=None),
                name="a_pot_is_an_events_or_a_seasons",
            )
        ]

    def __str__(self) -> str:
        return f"The pot of {self.owner}"

    @property
    def takes_payments(self) -> bool:
        """Whether there are amounts to record or to show, in place of the desk's plain ticks."""
        return self.fee > 0 or self.payments.standing().exists()

    @property
    def owner(self) -> Competition | Season:
        owner = self.competition or self.season
        assert owner is not None
        return owner


class PaymentQuerySet(models.QuerySet["Payment"]):
    def standing(self) -> Self:
        return self.filter(taken_back_at=None)

    def received(self) -> int:
        """Return the money that has been received, less refunds."""
        return int(self.standing().filter(is_waiver=False).aggregate(total=Sum("amount"))["total"] or 0)


class Payment(models.Model):
    """Money that an official received or, if the amount is negative, refunded."""

    pot = models.ForeignKey(Pot, models.CASCADE, related_name="payments")
    amount = models.BigIntegerField()
    #: True if no money changed hands, because an organiser let someone off this much of their fee.
    is_waiver = models.BooleanField(default=False)
    note = models.CharField(max_length=NOTE_LENGTH, blank=True)
    recorded_at = models.DateTimeField(default=timezone.now)
    #: When the payment was marked as a mistake. It stays on the statement, and no longer counts.
    taken_back_at = models.DateTimeField(null=True, blank=True)

    objects = PaymentQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [models.CheckConstraint(condition=~Q(amount=0), name="a_payment_has_an_amount")]

    def __str__(self) -> str:
        return f"Payment {self.pk}"

    @property
    def kind(self) -> str:
        return "waiver" if self.is_waiver else "refund" if self.amount < 0 else "payment"


class PaymentShare(models.Model):
    """The part of a payment that is one player's or one team's.

    Money belongs to people and not to entries, so it follows them when an entry is removed, replaced or paired again.
    """

    payment = models.ForeignKey(Payment, models.CASCADE, related_name="shares")
    player = models.ForeignKey(Player, models.RESTRICT, null=True, blank=True, related_name="payment_shares")
    team = models.ForeignKey(Team, models.RESTRICT, null=True, blank=True, related_name="payment_shares")
    amount = models.BigIntegerField()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                condition=Q(player=None, team__isnull=False) | Q(player__isnull=False, team=None),
                name="a_share_is_a_players_or_a_teams",
            )
        ]

    def __str__(self) -> str:
        return f"The share of {self.payer}"

    @property
    def payer(self) -> Player | Team:
        payer = self.player or self.team
        assert payer is not None
        return payer
