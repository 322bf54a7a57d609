"""Fitting an entry into a draw that has been made. The caller holds the club's lock."""

from collections import Counter
from itertools import count

from django.db import transaction
from django.db.models import Max

from tournaments.competitions import advancement
from tournaments.competitions.drawing import Part, draw_later_stages, save_plan
from tournaments.competitions.next_round import carry_on
from tournaments.competitions.sheet import Sheet
from tournaments.errors import Conflict
from tournaments.models import Competition, Entry, Side, Stage
from tournaments.pairing.formats import check_field
from tournaments.pairing.plans import plan_round


def fit_in(entry: Entry) -> None:
    """It joins the smallest group. Formats that are paired as they go need nothing more."""
    competition = entry.competition
    stage, drawn = competition.stages.get(number=1), competition.entries.filter(waiting=False).exclude(pk=entry.pk)
    if advancement.is_complete(stage):
        raise Conflict(f"It is too late to enter {competition}.")
    sizes = Counter(drawn.values_list("group", flat=True))
    check_field(competition.format, competition.options, sizes.total() + 1)
    entry.group, entry.waiting = min(sorted(sizes), key=sizes.__getitem__), False
    entry.seed = drawn.aggregate(last=Max("seed"))["last"] + 1
    entry.save()

    if stage.is_knockout:
        _take_a_bye(stage, entry)
    elif stage.format == Competition.Format.ROUND_ROBIN:
        _meet_everyone(stage, entry)
    if competition.options.has_finals:
        if stage.feeds.exclude(match__attempt=1, entry=None).exists():
            raise Conflict(f"It is too late to enter {competition}: its knockout has been drawn.")
        competition.stages.exclude(number=1).delete()
        draw_later_stages(competition, Sheet(competition))
    advancement.settle(competition)
    carry_on(competition)


def _take_a_bye(stage: Stage, entry: Entry) -> None:
    """The weakest seed's bye first, so long as its holder has not played on."""
    byes = Side.objects.filter(match__stage=stage, match__group=entry.group, source=Side.Source.SEED, vacant=True)
    usable = byes.exclude(match__feeds__pinned=True).filter(match__winner__withdrew_in=None)
    for side in usable.select_related("match").order_by("source_rank"):
        with transaction.atomic():
            Side.objects.filter(pk=side.pk).update(entry=entry, vacant=False)
            # The match now has a loser of its own for the plate.
            onward = side.match.feeds.get(source=Side.Source.WINNER)
            plate = onward.match.feeds.filter(source=Side.Source.FIRST_LOSER, source_rank=onward.position)
            plate.update(source=Side.Source.LOSER, source_match=side.match, source_rank=None)
            advancement.restart(side.match)
            if not advancement.settle(stage.competition, [side.match]):
                return
            transaction.set_rollback(True)
    raise Conflict("A late entry takes the place of a bye, and there is none left whose holder has not played.")


def _meet_everyone(stage: Stage, entry: Entry) -> None:
    """Each new fixture goes in the first round in which both sides are free.

    Those who have withdrawn get one too, settled like their others, in case they are put back in.
    """
    sheet = Sheet(stage.competition)
    busy = {(match.round, each.id) for match in sheet.matches_in(stage) for each in match.entries}
    rivals = [each.id for each in sheet.entries_in(stage, entry.group) if each.id != entry.pk]
    plan = []
    for leg in range(sheet.options.legs):
        for index, rival in enumerate(rivals):
            number = next(number for number in count(1) if not busy & {(number, rival), (number, entry.pk)})
            busy |= {(number, rival), (number, entry.pk)}
            plan += plan_round(number, [[[rival], [entry.pk]][:: -1 if (index + leg) % 2 else 1]])
    added = save_plan(stage, [Part(entry.group, plan, {each: each for each in (entry.pk, *rivals)})])
    advancement.settle(stage.competition, added)
