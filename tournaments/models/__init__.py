"""The record's tables, one module a subject. They hold shapes and invariants; the logic lives above them."""

from tournaments.models.accounts import ApiToken, User
from tournaments.models.clubs import AuditEntry, Club, Membership, Player, Role, Team, Venue
from tournaments.models.competitions import Competition, Deduction, Entrant, Entry, Honour, Stage
from tournaments.models.imports import Import, Upload
from tournaments.models.matches import Match, Pick, Side
from tournaments.models.ratings import Ledger, Pool, Rating, RatingChange
from tournaments.models.results import Appearance, Report, Result, ResultSide

__all__ = [
    "ApiToken",
    "Appearance",
    "AuditEntry",
    "Club",
    "Competition",
    "Deduction",
    "Entrant",
    "Entry",
    "Honour",
    "Import",
    "Ledger",
    "Match",
    "Membership",
    "Pick",
    "Player",
    "Pool",
    "Rating",
    "RatingChange",
    "Report",
    "Result",
    "ResultSide",
    "Role",
    "Side",
    "Stage",
    "Team",
    "Upload",
    "User",
    "Venue",
]
