"""Starts and ends push subscriptions. Each lasts only as long as the session that asked for it."""

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Q
from django.utils.crypto import constant_time_compare

from core.errors import Conflict, Invalid
from core.rate_limits import RateLimit
from tournaments.clubs import private_links
from tournaments.clubs.permissions import Actor
from tournaments.models import Player, PushSubscription, User
from tournaments.notices.push import keys, services

#: A person's oldest subscription is dropped to keep within this number.
MAX_SUBSCRIPTIONS = 10
SUBSCRIBING = RateLimit("push", 30, 3600, "Notices have been turned on too many times. Try again in an hour.")


def subscribe(owner: Actor, session: SessionBase, endpoint: str, p256dh: str, auth: str) -> None:
    """Push an account's or a private link's notices to this browser, in place of anyone else's."""
    SUBSCRIBING.spend(f"{owner._meta.model_name}:{owner.pk}")
    if (service := services.find_service(endpoint)) is None:
        raise Invalid("This browser uses a push service that this site does not send to. Try another browser.")
    if not keys.are_browser_keys(p256dh, auth):
        raise Invalid("This browser sent keys that cannot be used. Reload the page, and try again.")
    with transaction.atomic():
        # The lock makes a second tap, or signing out in another tab, wait until this is saved.
        stored = Session.objects.select_for_update().filter(pk=session.session_key).first()
        if not (stored and _acts_for(session, owner)):
            raise Conflict("This page is out of date. Reload it, and try again.")
        PushSubscription.objects.filter(Q(session=stored) | Q(endpoint=endpoint)).delete()
        own = owner.push_subscriptions
        own.create(session=stored, endpoint=endpoint, service=service, p256dh=p256dh, auth=auth)
        own.filter(pk__in=list(own.order_by("-pk").values_list("pk", flat=True)[MAX_SUBSCRIPTIONS:])).delete()


def unsubscribe(session: SessionBase) -> None:
    PushSubscription.objects.filter(session=session.session_key).delete()


def is_subscribed(owner: Actor, session: SessionBase) -> bool:
    return owner.push_subscriptions.filter(session=session.session_key).exists()


def owner_behind_link(player: Player, user: User | None) -> Actor:
    """Return whose notices a private link's page offers: the account's if its player is signed in, as it has more."""
    return user if user and player.user_id == user.pk else player


def is_current(subscription: PushSubscription) -> bool:
    """Return whether a subscription's session would still open its owner's pages.

    A session's row outlasts a changed password, a replaced link and its own expiry, so having the row is not enough.
    """
    owner = subscription.user or subscription.player
    return owner is not None and _acts_for(SessionStore(subscription.session_id), owner)


def _acts_for(session: SessionBase, owner: Actor) -> bool:
    if isinstance(owner, Player):
        return private_links.player_in_session(session) == owner
    knows_password = constant_time_compare(session.get(HASH_SESSION_KEY, ""), owner.get_session_auth_hash())
    return owner.is_active and session.get(SESSION_KEY) == str(owner.pk) and knows_password
