"""The site's session engine: Django's database sessions, which also carry a push subscription over to a new key."""

from django.contrib.sessions.backends import db

from tournaments.models import PushSubscription


class SessionStore(db.SessionStore):
    def cycle_key(self) -> None:
        """Give the session a new key, as a change of password does, and keep its account's subscription."""
        subscription = PushSubscription.objects.filter(session=self.session_key).exclude(user=None).first()
        super().cycle_key()
        if subscription and self.session_key:
            subscription.session_id = self.session_key
            subscription.save()
