"""Marks what a withdrawal gave up in stored events: its later byes, and in a drive only its own half of a side."""

from django.db import migrations
from django.db.migrations.state import StateApps
from django.db.models import Exists, F, OuterRef


def mark(apps: StateApps, _: object) -> None:
    matches, sides = (apps.get_model("tournaments", name).objects for name in ("Match", "Side"))
    withdrawn = sides.filter(absence="withdrawn")
    for came, left in (("entry", "partner"), ("partner", "entry")):
        alone = withdrawn.filter(**{f"{came}__withdrew_in": None, f"{left}__withdrew_in__isnull": False})
        alone.update(came_alone=F(came))

    own = sides.filter(entry=OuterRef("entry"), match__stage=OuterRef("match__stage"))
    forfeited_earlier = own.filter(absence="withdrawn", match__round__lt=OuterRef("match__round"))
    played_later = own.filter(match__outcome="played", match__round__gt=OuterRef("match__round"))
    byes = sides.filter(Exists(forfeited_earlier), ~Exists(played_later), entry__withdrew_in=1, match__outcome="bye")
    unearned = list(byes.filter(match__stage__format__in=["round-robin", "own-fixtures"]).values_list("pk", flat=True))
    sides.filter(pk__in=unearned).update(absence="withdrawn")
    matches.filter(sides__in=unearned).update(state="void", outcome="", winner=None)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0012_side_passed_over")]

    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
