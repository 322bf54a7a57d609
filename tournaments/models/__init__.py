"""The app's models, in one module for each subject. Logic belongs in the subjects' own packages, not here."""

from tournaments.models.accounts import ApiToken, User
from tournaments.models.clubs import AuditEntry, Club, Membership, Player, Role, Team, Venue
from tournaments.models.competitions import Competition, Deduction, Entrant, Entry, Honour, Stage
from tournaments.models.entry_requests import EntryRequest
from tournaments.models.hall import Call, Hall, Pad, Single
from tournaments.models.imports import Import, Upload
from tournaments.models.joining import JoinRequest, SquadRequest
from tournaments.models.late_results import LateResult
from tournaments.models.leagues import League, Season
from tournaments.models.matches import Match, MatchChange, Pick, Proposal, Side
from tournaments.models.money import Payment, PaymentShare, Pot
from tournaments.models.news import NewsPost
from tournaments.models.notices import Notice
from tournaments.models.push import PushMessage, PushSubscription
from tournaments.models.ratings import Ledger, Pool, Rating, RatingChunk
from tournaments.models.results import Appearance, Report, Result, ResultSide
from tournaments.models.series import Series
from tournaments.models.submissions import Submission
from tournaments.models.table_cards import CardLine, CardPlayer
from tournaments.models.uptime import Outage, Pulse

__all__ = [
    "ApiToken",
    "Appearance",
    "AuditEntry",
    "Call",
    "CardLine",
    "CardPlayer",
    "Club",
    "Competition",
    "Deduction",
    "Entrant",
    "Entry",
    "EntryRequest",
    "Hall",
    "Honour",
    "Import",
    "JoinRequest",
    "LateResult",
    "League",
    "Ledger",
    "Match",
    "MatchChange",
    "Membership",
    "NewsPost",
    "Notice",
    "Outage",
    "Pad",
    "Payment",
    "PaymentShare",
    "Pick",
    "Player",
    "Pool",
    "Pot",
    "Proposal",
    "Pulse",
    "PushMessage",
    "PushSubscription",
    "Rating",
    "RatingChunk",
    "Report",
    "Result",
    "ResultSide",
    "Role",
    "Season",
    "Series",
    "Side",
    "Single",
    "SquadRequest",
    "Stage",
    "Submission",
    "Team",
    "Upload",
    "User",
    "Venue",
]
