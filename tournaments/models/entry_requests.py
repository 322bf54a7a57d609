from django.db import models

from tournaments.models.accounts import NAME_LENGTH, User
from tournaments.models.competitions import Competition


class EntryRequest(models.Model):
    """Records that someone who has asked to join a club wants to enter one of its events once they are accepted."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="entry_requests")
    user = models.ForeignKey(User, models.CASCADE, related_name="entry_requests")
    #: The partner's name as it was typed, in an event for pairs.
    partner = models.CharField(max_length=NAME_LENGTH, blank=True)
    #: The team's name as it was typed, in an event for teams.
    team = models.CharField(max_length=NAME_LENGTH, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["competition", "user"], name="one_entry_request_an_event")]

    def __str__(self) -> str:
        company = f" with {self.partner}" if self.partner else f" with the team {self.team}" if self.team else ""
        return f"{self.competition}{company}"


class PartnerSearch(models.Model):
    """Records that a member wants to play in an event for pairs, and has no partner yet.

    It points at the account, so it follows the member through a merge of players, and is not shown once they leave.
    """

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="partner_searches")
    user = models.ForeignKey(User, models.CASCADE, related_name="partner_searches")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["competition", "user"], name="one_partner_search_an_event")]

    def __str__(self) -> str:
        return f"{self.user} needs a partner for {self.competition}"
