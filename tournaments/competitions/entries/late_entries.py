"""Fitting an entry into a draw that has been made. The caller of `add_to_draw` holds the club's lock."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count

from django.db import transaction
from django.db.models import Max

from core.errors import Conflict
from tournaments.competitions.draw.byes import reassign_byes
from tournaments.competitions.draw.next_round import continue_automatically
from tournaments.competitions.draw.saving import delete_matches, draw_later_stages, plan_one_match, save_plan
from tournaments.competitions.matches.change_notices import Reason, notify_players
from tournaments.competitions.matches.in_play import InPlay, filter_begun, filter_with_result
from tournaments.competitions.progress import advancement
from tournaments.competitions.progress.recalculation import restart_match
from tournaments.competitions.snapshots import EntrySnapshot, MatchSnapshot, Snapshot
from tournaments.competitions.standings.group_tables import rounds_played
from tournaments.models import Competition, Entry, Match, Side, Stage
from tournaments.models.bulk import update_rows
from tournaments.pairing.formats import PAIRED_BY_ROUND, TABLE_ROUNDS, check_entry_count, table_size
from tournaments.pairing.plans import Seating
from tournaments.pairing.round_robin import pack_into_rounds


def add_to_draw(entry: Entry, *, interrupt: bool = False) -> None:
    """Put an entry in the smallest group, and give it the matches that its format has room for."""
    competition = entry.competition
    stage, drawn = competition.stages.get(number=1), competition.entries.filter(waiting=False).exclude(pk=entry.pk)
    if advancement.is_complete(stage):
        raise Conflict(f"It is too late to enter {competition}.")
    sizes = Counter(drawn.values_list("group", flat=True))
    check_entry_count(competition.format, competition.options, sizes.total() + 1)
    entry.group, entry.waiting = min(sorted(sizes), key=sizes.__getitem__), False
    entry.seed = drawn.aggregate(last=Max("seed"))["last"] + 1
    entry.save()

    added: list[Match] = []
    if stage.is_knockout:
        _take_a_bye(stage, entry, interrupt)
    elif stage.format in PAIRED_BY_ROUND:
        added = _join_the_round(stage, entry)
    elif stage.format == Competition.Format.ROUND_ROBIN:
        added = _play_each_round(stage, entry) if stage.rounds else _meet_everyone(stage, entry) + reassign_byes(stage)
    if competition.options.has_finals:
        if stage.feeds.exclude(entry=None).exists():
            raise Conflict(f"It is too late to enter {competition}: its knockout has been drawn.")
        delete_matches(Match.objects.filter(stage__competition=competition, stage__number__gt=1))
        competition.stages.exclude(number=1).delete()
        draw_later_stages(competition, Snapshot(competition))
    advancement.advance(competition, added)
    continue_automatically(competition)


def starts_in_round(entry: Entry) -> int | None:
    """Return the round in which an entry that joined too late for the present one will start, if it is waiting to."""
    stage = entry.competition.stages.filter(number=1, format__in=PAIRED_BY_ROUND, closed=False).first()
    if stage is None or entry.waiting or entry.withdrew_in:
        return None
    sides = Side.objects.filter(match__stage=stage)
    has_played = sides.filter(entry=entry).exists() or sides.filter(partner=entry).exists()
    made = advancement.last_round_number(stage)
    return None if has_played or stage.is_fully_drawn(made) else made + 1


def _take_a_bye(stage: Stage, entry: Entry, interrupt: bool) -> None:
    """Take the weakest seed's bye whose holder has not begun its next match, or else ask about one that is in play."""
    byes = Side.objects.filter(match__stage=stage, match__group=entry.group, source=Side.Source.SEED, vacant=True)
    usable = byes.exclude(match__feeds__pinned=True).filter(match__winner__withdrew_in=None)
    decided = set(filter_with_result(stage.matches.all()).values_list("pk", flat=True))
    stoppable = []
    for side in usable.filter(match__outcome=Match.Outcome.BYE).order_by("source_rank"):
        with transaction.atomic():
            voided = _fill_bye(side.pk, entry)
            transaction.set_rollback(bool(voided))
        if not voided:
            return
        stoppable += [(side.pk, voided)] if decided.isdisjoint(voided) else []
    if not stoppable:
        raise Conflict("A late entry takes the place of a bye, and there is none left whose holder has not played.")
    if not interrupt:
        raise InPlay(stoppable[0][1])
    _fill_bye(stoppable[0][0], entry)


def _fill_bye(side_id: int, entry: Entry) -> list[int]:
    """Return the ids of the matches that had begun and are voided."""
    match = Match.objects.get(sides=side_id)
    notify_players([match.pk], Reason.BYE_TAKEN)
    Side.objects.filter(pk=side_id).update(entry=entry, vacant=False)
    # The match now has a loser of its own for the plate.
    for onward in match.feeds.filter(source=Side.Source.WINNER):
        plate = onward.match.feeds.filter(source=Side.Source.FIRST_LOSER, source_rank=onward.position)
        plate.update(source=Side.Source.LOSER, source_match=match, source_rank=None)
    restart_match(match)
    return [each.pk for each in advancement.advance(entry.competition, [match]).voided]


def _join_the_round(stage: Stage, entry: Entry) -> list[Match]:
    """Make a table with those who have a bye in the round in play, and then those who came too late for it."""
    number, snapshot, seats = (
        advancement.last_round_number(stage),
        Snapshot(stage.competition),
        table_size(stage.format),
    )
    matches = [match for match in snapshot.matches_in(stage, entry.group) if match.round == number]
    byes = {match.entries[0]: match.id for match in matches if match.outcome == Match.Outcome.BYE}
    drawn = {each for match in matches for each in match.entries}
    latecomers = [each for each in snapshot.entries_in(stage, entry.group) if each not in drawn and each.id != entry.pk]
    others = [each for each in (*byes, *latecomers) if not each.withdrew_in][: seats - 1]
    ids = [*(each.id for each in others), entry.pk]
    if advancement.is_all_played(stage) or len(ids) < seats:
        if stage.is_fully_drawn(number) and (stage.competition.options.rounds or stage.competition.options.has_finals):
            raise Conflict(f"It is too late to enter {stage.competition}: its last round has been paired.")
        return []
    size = TABLE_ROUNDS[stage.format].side_size if stage.format in TABLE_ROUNDS else 1
    table = [ids[at : at + size] for at in range(0, len(ids), size)]
    return _replace(stage, [byes[each] for each in others if each in byes], [(number, table)])


def _play_each_round(stage: Stage, entry: Entry) -> list[Match]:
    """Give an entry one match in each of a set number of rounds.

    It meets the holder of the round's bye. If there is none, it takes a place in a match that has not begun, and the
    entry that gives way has the bye.
    """
    matches, under_way = Snapshot(stage.competition).matches_in(stage), _begun(stage)
    met: set[int] = set()
    rested: set[int] = set()
    replaced, tables = [], list[tuple[int, Seating]]()
    for number in range(1, (stage.rounds or 0) + 1):
        own = [match for match in matches if match.round == number]
        byes = [match for match in own if len(match.entries) == 1]
        choices: list[tuple[MatchSnapshot, EntrySnapshot, EntrySnapshot | None]] = [
            (bye, bye.entries[0], None) for bye in byes
        ] or [
            (match, stays, rests)
            for match in sorted(own, key=lambda match: (match.group != entry.group, -match.id))
            if match.is_open and match.id not in under_way
            for stays, rests in (match.entries, match.entries[::-1])
        ]
        usable = (each for each in choices if each[1].id not in met and not (each[2] and each[2].id in rested))
        if (choice := next(usable, None)) is None:
            raise Conflict(f"It is too late to enter: everyone plays in round {number}, and it has no place left.")
        match, stays, rests = choice
        met.add(stays.id)
        replaced.append(match.id)
        tables.append((number, [[stays.id], [entry.pk]][:: 1 if number % 2 else -1]))
        if rests:
            rested.add(rests.id)
            tables.append((number, [[rests.id]]))
    return _replace(stage, replaced, tables)


def _meet_everyone(stage: Stage, entry: Entry) -> list[Match]:
    """Give an entry a fixture against everyone in its group, in the rounds in which they would have rested.

    Those who have withdrawn get one too, settled like their others, in case they are put back in.
    """
    snapshot = Snapshot(stage.competition)
    matches = snapshot.matches_in(stage, entry.group)
    fixtures = [match for match in matches if len(match.entries) > 1]
    rivals = [each.id for each in snapshot.entries_in(stage, entry.group) if each.id != entry.pk]
    hosted = Counter(match.entries[0].id for match in fixtures)
    # Those with the fewest home matches are its hosts.
    hosts = sorted(rivals, key=hosted.__getitem__)[: (len(rivals) + 1) // 2]
    pairs = [
        (rival, entry.pk) if (rival in hosts) != bool(leg) else (entry.pk, rival)
        for leg in range(snapshot.options.legs)
        for rival in rivals
    ]
    numbers = _first_free_rounds(pairs, fixtures)
    if max(numbers) > max(match.round for match in matches):
        numbers = _make_room(stage, pairs, matches)
    byes = [match.id for match in matches if len(match.entries) == 1]
    tables = [(number, [[home], [away]]) for number, (home, away) in zip(numbers, pairs, strict=True)]
    return _replace(stage, byes, tables)


def _first_free_rounds(pairs: Sequence[tuple[int, int]], fixtures: Sequence[MatchSnapshot]) -> list[int]:
    busy, numbers = _rounds_by_entry(fixtures), []
    for home, away in pairs:
        numbers.append(next(number for number in count(1) if number not in busy[home] | busy[away]))
        busy[home].add(numbers[-1])
        busy[away].add(numbers[-1])
    return numbers


def _make_room(stage: Stage, pairs: Sequence[tuple[int, int]], matches: Sequence[MatchSnapshot]) -> list[int]:
    """Rearrange the rounds still to come around the new fixtures. Return the new fixtures' rounds."""
    under_way, played = _begun(stage), {number for _, number in rounds_played(matches)}
    fixtures = sorted((match for match in matches if len(match.entries) > 1), key=lambda match: match.round)
    fixed = {match.id for match in fixtures if match.id in under_way or match.starts_at or match.round in played}
    free = [match for match in fixtures if match.id not in fixed]
    busy = _rounds_by_entry([match for match in fixtures if match.id in fixed])
    numbers = pack_into_rounds([*((match.entries[0].id, match.entries[1].id) for match in free), *pairs], busy)
    moves = [(number, f"Round {number}", match.id) for match, number in zip(free, numbers, strict=False)]
    update_rows(Match, ("round", "label"), moves)
    return numbers[len(free) :]


def _rounds_by_entry(matches: Sequence[MatchSnapshot]) -> dict[int, set[int]]:
    busy = defaultdict(set)
    for match in matches:
        for entry in match.entries:
            busy[entry.id].add(match.round)
    return busy


def _begun(stage: Stage) -> set[int]:
    return set(filter_begun(stage.matches.all()).values_list("pk", flat=True))


def _replace(stage: Stage, match_ids: Sequence[int], tables: Sequence[tuple[int, Seating]]) -> list[Match]:
    """Put tables, each with its round, in place of byes or matches that have not begun."""
    replaced = stage.matches.filter(pk__in=match_ids)
    notify_players(replaced.filter(outcome=Match.Outcome.BYE).values_list("pk", flat=True), Reason.BYE_TAKEN)
    notify_players(replaced.filter(state=Match.State.READY).values_list("pk", flat=True), Reason.REDRAWN)
    delete_matches(replaced)
    group_of = dict(stage.competition.entries.values_list("pk", "group"))
    return save_plan(stage, [plan_one_match(number, table, group_of) for number, table in tables])
