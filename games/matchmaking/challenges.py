"""Makes, answers and expires challenges. Each change takes the club's lock, so two answers cannot both count."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

import engine
from core import retries
from core.errors import Conflict, Forbidden, Invalid
from games import rate_limits
from games.models import Challenge, Seat, Table
from games.play.participants import Person
from games.tables import casual
from games.tables.seats import DEFAULT_BOT_LEVEL
from tournaments.clubs import notify
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, find, require
from tournaments.clubs.players import find_player
from tournaments.models import Club, Membership, Notice, Player, User
from tournaments.models.hosting import club_is_open
from tournaments.pairing.clocks import Clock

State = Challenge.State

#: How long a challenge waits for its answer. The challenger in a live game cannot be expected to wait for long.
LIVE_WAIT, SLOW_WAIT = timedelta(minutes=30), timedelta(days=3)
#: Someone who has been declined must wait this long before challenging the same person.
PAUSE_AFTER_DECLINE = timedelta(hours=1)
#: One person may send another this many challenges in a day, apart from those that are accepted.
MAX_UNACCEPTED_A_DAY = 3
_KEPT_FOR = timedelta(days=30)


class Terms(NamedTuple):
    preset: str
    clock: Clock
    rated: bool = False

    @property
    def rules(self) -> engine.Rules:
        """The preset's rules for two players. A game that is only for four keeps its partners, who will be bots."""
        return engine.preset(self.preset, players=min(engine.PRESETS[self.preset].players))

    def with_opponent(self, opponent: casual.SeatChoice, club: Club) -> casual.TableSettings:
        seats = [opponent, *[DEFAULT_BOT_LEVEL] * (self.rules.players - 2)]
        return casual.TableSettings(self.preset, self.rules, seats, club=club, rated=self.rated, clock=self.clock)


def terms_of(challenge: Challenge) -> Terms:
    return Terms(challenge.preset, challenge.clock, challenge.rated)


def involving(user: User) -> QuerySet[Challenge]:
    """Return the challenges that a user has made or received. Nobody else can see a challenge."""
    own = Challenge.objects.filter(Q(challenger__user=user) | Q(opponent__user=user), club_is_open("challenger__club"))
    return own.select_related("challenger__club", "challenger__user", "opponent__user", "table")


def open_challenges(user: User) -> QuerySet[Challenge]:
    return involving(user).filter(state=State.OPEN, expires_at__gt=timezone.now())


def between(user: User, player: Player) -> QuerySet[Challenge]:
    """Return the challenges that a user and a player have sent each other, in any club that they share."""
    if player.user_id in (None, user.pk):
        return Challenge.objects.none()
    return involving(user).filter(Q(challenger__user=player.user_id) | Q(opponent__user=player.user_id))


def find_open_challenge(user: User, player: Player) -> Challenge | None:
    return between(user, player).filter(state=State.OPEN, expires_at__gt=timezone.now()).first()


def player_of(member: Membership) -> Player | None:
    return Player.objects.filter(club=member.club_id, user=member.user_id).first()


def require_can_challenge(user: User, player: Player) -> None:
    """Refuse if the player cannot be challenged, or does not want to be challenged by this user just now."""
    require(user, player.club, Power.PLAY)
    if player.bot:
        return
    if player.user is None:
        raise Conflict(f"{player} has no account here, so cannot be sent a challenge.")
    if player.user == user:
        raise Conflict("You cannot challenge yourself.")
    sent, now = between(user, player).filter(challenger__user=user), timezone.now()
    # Every reason gets the same words, so that nobody can tell whether they have been singled out.
    has_opted_out = Notice.Kind.CHALLENGE in player.user.muted_notices or not player.user.is_active
    if has_opted_out or sent.filter(state=State.BLOCKED).exists():
        raise Conflict(f"{player} is not taking challenges.")
    if sent.filter(state=State.DECLINED, ended_at__gt=now - PAUSE_AFTER_DECLINE).exists():
        raise Conflict(f"{player} has just declined a challenge from you. Leave it for an hour.")
    today = sent.filter(created_at__gt=now - timedelta(days=1)).exclude(state=State.ACCEPTED)
    if today.count() >= MAX_UNACCEPTED_A_DAY:
        raise Conflict(f"You have challenged {player} {MAX_UNACCEPTED_A_DAY} times without a game. Try tomorrow.")


def challenge_player(user: User, player: Player, terms: Terms, origin: str = "") -> Challenge | Table:
    """Challenge a player. If the two already have an open challenge it is returned, and a bot's game opens at once."""
    club = player.club
    with lock_club(club):
        player = find_player(player.pk)
        require(user, club, Power.PLAY)
        if existing := find_open_challenge(user, player):
            return existing
        require_can_challenge(user, player)
        if player.bot:
            rate_limits.NEW_TABLES.spend(str(user.pk))
            return casual.host_table(Person(user), terms.with_opponent(player, club), origin)
        challenger, opponent = (find(club.memberships.all(), user=each) for each in (user, player.user))
        _validate_terms(terms, challenger)
        rate_limits.CHALLENGES.spend(str(user.pk))
        now, sent = timezone.now(), challenger.challenges_made
        _mark_expired(sent.all())
        sent.filter(ended_at__lt=now - _KEPT_FOR).exclude(state=State.BLOCKED).delete()
        challenge = sent.create(
            opponent=opponent,
            preset=terms.preset,
            rated=terms.rated,
            turn_seconds=terms.clock.turn_seconds,
            reserve_seconds=terms.clock.reserve_seconds,
            expires_at=now + (SLOW_WAIT if terms.clock.is_slow else LIVE_WAIT),
        )
        game = f"{'a rated game of ' if terms.rated else ''}{engine.PRESETS[terms.preset].title} ({terms.clock})"
        _notify(challenge, challenger, _key(challenge), f"challenges you to {game}")
    return challenge


def accept(user: User, challenge_id: int, origin: str = "") -> Table:
    """Open the challenge's table. Accepting a second time returns the same table."""
    with _lock_challenge(user, challenge_id, "opponent") as challenge:
        if challenge.table:
            return challenge.table
        _require_open(challenge)
        challenger, terms = challenge.challenger, terms_of(challenge)
        seat = Seat(user=challenger.user, player=player_of(challenger))
        if not challenger.user.is_active or (terms.rated and seat.player is None):
            raise Conflict("Your opponent can no longer play this game.")
        if terms.clock.is_slow:
            # A slow game starts once everyone has sat down, and the challenger has already asked to.
            Person(challenger.user).take(seat)
        challenge.table = table = casual.host_table(Person(user), terms.with_opponent(seat, challenger.club), origin)
        _end(challenge, State.ACCEPTED)
        _notify(challenge, challenge.opponent, f"{_key(challenge)}:answer", "has accepted your challenge")
    return table


def decline(user: User, challenge_id: int, block: bool = False) -> None:
    """Decline a challenge. With `block`, its sender can send no more, even if this one has already ended unplayed."""
    with _lock_challenge(user, challenge_id, "opponent") as challenge:
        if challenge.is_open:
            _end(challenge, State.BLOCKED if block else State.DECLINED)
            _notify(challenge, challenge.opponent, f"{_key(challenge)}:answer", "has declined your challenge")
        elif challenge.state == State.ACCEPTED:
            raise Conflict("You have already accepted this challenge.")
        elif block:
            _end(challenge, State.BLOCKED)


def unblock(user: User, challenge_id: int) -> None:
    with _lock_challenge(user, challenge_id, "opponent") as challenge:
        received = Challenge.objects.filter(opponent__user=user, challenger__user=challenge.challenger.user)
        received.filter(state=State.BLOCKED).update(state=State.DECLINED)


def withdraw(user: User, challenge_id: int) -> None:
    with _lock_challenge(user, challenge_id, "challenger") as challenge:
        if challenge.state == State.ACCEPTED:
            raise Conflict("This challenge has just been accepted. If you cannot play, leave the table.")
        if challenge.is_open:
            _end(challenge, State.WITHDRAWN)


def expire_unanswered() -> None:
    """Mark the challenges that have run out of time, so that the pages which show them are updated."""

    def expire(club: Club) -> None:
        with lock_club(club):
            _mark_expired(Challenge.objects.filter(challenger__club=club))

    overdue = Challenge.objects.filter(state=State.OPEN, expires_at__lte=timezone.now())
    retries.run_each("games.expire_challenges", Club.objects.filter(pk__in=overdue.values("challenger__club")), expire)


@contextmanager
def _lock_challenge(user: User, challenge_id: int, party: str) -> Iterator[Challenge]:
    """Lock a challenge's club and yield the challenge. The user must be its "challenger" or "opponent", as `party`."""
    with lock_club(find(involving(user), pk=challenge_id).challenger.club):
        challenge = find(involving(user), pk=challenge_id)
        if getattr(challenge, party).user != user:
            raise Forbidden(f"Only the {party} can do that.")
        yield challenge


def _validate_terms(terms: Terms, challenger: Membership) -> None:
    if not terms.rated:
        return
    if terms.rules.players > 2:
        raise Invalid("In this game each of you has a bot as partner, so it cannot be rated.", "rated")
    if player_of(challenger) is None:
        raise Invalid("To play a rated game, add yourself to the club’s list of players.", "rated")
    casual.require_clock_if_rated(terms.rated, terms.clock)


def _require_open(challenge: Challenge) -> None:
    if not challenge.is_open:
        raise Conflict("This challenge is no longer open.")


def _mark_expired(challenges: QuerySet[Challenge]) -> None:
    now = timezone.now()
    challenges.filter(state=State.OPEN, expires_at__lte=now).update(state=State.EXPIRED, ended_at=now)


def _end(challenge: Challenge, state: str) -> None:
    challenge.state, challenge.ended_at = state, timezone.now()
    challenge.save()
    notify.withdraw(challenge.challenger.club_id, _key(challenge))


def _notify(challenge: Challenge, sender: Membership, key: str, news: str) -> None:
    """Tell one party what the other has done. An account's own name is left out, since erasure could not find it."""
    to = challenge.opponent if sender == challenge.challenger else challenge.challenger
    player = player_of(sender)
    text, naming = f"{player or 'A member'} {news}", [player.pk] if player else []
    path = (challenge.table or challenge).get_absolute_url()
    push_for = SLOW_WAIT if challenge.clock.is_slow else LIVE_WAIT
    notify.send([notify.NewNotice(to.user, to.club_id, Notice.Kind.CHALLENGE, key, text, path, naming, push_for)])


def _key(challenge: Challenge) -> str:
    return f"challenge:{challenge.pk}"
