"""Adding an entry to a draw that is already published. The caller of `add_to_draw` holds the club's lock."""

from collections import Counter
from collections.abc import Sequence
from itertools import count

from django.db import transaction
from django.db.models import F, Max, Q

from core.errors import Conflict
from tournaments.competitions.draw.byes import reassign_byes, rounds_by_entry
from tournaments.competitions.draw.next_round import continue_automatically
from tournaments.competitions.draw.saving import delete_matches, draw_later_stages, plan_one_match, save_plan
from tournaments.competitions.matches.change_notices import Reason, notify_players
from tournaments.competitions.matches.in_play import InPlay, filter_begun, filter_with_result, require_idle
from tournaments.competitions.progress import advancement
from tournaments.competitions.progress.recalculation import restart_match
from tournaments.competitions.snapshots import EntrySnapshot, MatchSnapshot, Snapshot
from tournaments.competitions.standings.group_tables import rounds_played
from tournaments.models import Competition, Entry, Match, Result, Side, Stage
from tournaments.models.bulk import update_rows
from tournaments.pairing.formats import PAIRED_BY_ROUND, TABLE_ROUNDS, check_entry_count, check_group_sizes, table_size
from tournaments.pairing.plans import Seating
from tournaments.pairing.round_robin import pack_into_rounds

#: A match or bye that a late entry can join, who stays in it, and who gives way.
_Place = tuple[MatchSnapshot, EntrySnapshot, EntrySnapshot | None]


def add_to_draw(entry: Entry, *, interrupt: bool = False) -> None:
    """Put an entry in its chosen group, or else the smallest, and give it the matches that its format has room for."""
    competition = entry.competition
    stage, drawn = competition.stages.get(number=1), competition.entries.filter(waiting=False).exclude(pk=entry.pk)
    if advancement.is_complete(stage):
        raise Conflict(f"It is too late to enter {competition}.")
    if competition.is_duplicate:
        advancement.advance(competition)
        return
    sizes = Counter(drawn.values_list("group", flat=True))
    check_entry_count(competition.format, competition.options, sizes.total() + 1)
    chosen = entry.group_by_hand or 0
    entry.group = chosen if chosen in sizes else min(sorted(sizes), key=sizes.__getitem__)
    entry.waiting, sizes[entry.group] = False, sizes[entry.group] + 1
    check_group_sizes(competition.format, competition.options, list(sizes.values()))
    entry.seed = drawn.aggregate(last=Max("seed"))["last"] + 1
    entry.save()

    added: list[Match] = []
    if stage.is_knockout:
        _take_a_bye(stage, entry, interrupt)
    elif stage.format in PAIRED_BY_ROUND:
        added = _join_the_round(stage, entry)
    elif stage.format == Competition.Format.ROUND_ROBIN:
        if stage.rounds:
            added = _play_each_round(stage, entry, interrupt)
        else:
            added = _meet_everyone(stage, entry) + reassign_byes(stage)
    if competition.options.has_finals:
        if stage.feeds.exclude(entry=None).exists():
            raise Conflict(f"It is too late to enter {competition}: its knockout has been drawn.")
        delete_matches(Match.objects.filter(stage__competition=competition, stage__number__gt=1))
        competition.stages.exclude(number=1).delete()
        draw_later_stages(competition, Snapshot(competition))
    advancement.advance(competition, added)
    continue_automatically(competition)


def starts_in_round(entry: Entry) -> int | None:
    """Return the round in which a late entry will first play, or None if it is not waiting for a round."""
    stage = entry.competition.stages.filter(number=1, format__in=PAIRED_BY_ROUND, closed=False).first()
    if stage is None or entry.waiting or entry.withdrew_in:
        return None
    sides = Side.objects.filter(match__stage=stage)
    has_played = sides.filter(entry=entry).exists() or sides.filter(partner=entry).exists()
    made = advancement.last_round_number(stage)
    return None if has_played or stage.is_fully_drawn(made) else made + 1


def _take_a_bye(stage: Stage, entry: Entry, interrupt: bool) -> None:
    """Give the entry a match against a seed who has a bye: the weakest such seed whose next match has not begun.

    If there is none, a bye whose holder's next match is still in play will do. That match is stopped if `interrupt` is
    set, and otherwise `InPlay` is raised.
    """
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
    """Put the entry in a bye's empty side. Return the ids of later matches that had begun and are now voided."""
    match = Match.objects.get(sides=side_id)
    notify_players([match.pk], Reason.BYE_TAKEN)
    Side.objects.filter(pk=side_id).update(entry=entry, vacant=False)
    # The match now has a loser, who takes the plate place that was reserved for the bye's holder.
    for onward in match.feeds.filter(source=Side.Source.WINNER):
        plate = onward.match.feeds.filter(source=Side.Source.FIRST_LOSER, source_rank=onward.position)
        plate.update(source=Side.Source.LOSER, source_match=match, source_rank=None)
    restart_match(match)
    return [voided.pk for voided in advancement.advance(entry.competition, [match]).voided]


def _join_the_round(stage: Stage, entry: Entry) -> list[Match]:
    """Add a match to the current round, against entries that have a bye in it or that also entered late."""
    number, seats = advancement.last_round_number(stage), table_size(stage.format)
    snapshot = Snapshot(stage.competition)
    matches = [match for match in snapshot.matches_in(stage, entry.group) if match.round == number]
    byes = {match.entries[0]: match.id for match in matches if match.outcome == Match.Outcome.BYE}
    drawn = {other for match in matches for other in match.entries}
    latecomers = [late for late in snapshot.entries_in(stage, entry.group) if late not in drawn and late.id != entry.pk]
    others = [other for other in (*byes, *latecomers) if not other.withdrew_in][: seats - 1]
    ids = [*(other.id for other in others), entry.pk]
    if advancement.is_all_played(stage) or len(ids) < seats:
        if stage.is_fully_drawn(number) and (stage.competition.options.rounds or stage.competition.options.has_finals):
            raise Conflict(f"It is too late to enter {stage.competition}: its last round has been paired.")
        return []
    size = TABLE_ROUNDS[stage.format].side_size if stage.format in TABLE_ROUNDS else 1
    table = [ids[at : at + size] for at in range(0, len(ids), size)]
    return _replace_matches(stage, [byes[other] for other in others if other in byes], [(number, table)])


def _play_each_round(stage: Stage, entry: Entry, interrupt: bool) -> list[Match]:
    """Give the entry one match in each round of a round robin that has a fixed number of rounds.

    The entry plays the holder of the round's bye. If there is no bye, the entry takes a place in a match that has not
    begun, and the displaced entry gets a bye. Failing that it takes a place in a match that is in play with no game
    finished, which is stopped if `interrupt` is set. Otherwise `InPlay` is raised.
    """
    matches, under_way = Snapshot(stage.competition).matches_in(stage), _begun_ids(stage)
    has_games = Q(results__status=Result.Status.STANDS) | Q(card_lines__attempt=F("attempt"))
    scored = set(stage.matches.filter(has_games).values_list("pk", flat=True))
    unscored = [match for match in matches if match.state == Match.State.READY and match.id not in scored]
    unscored.sort(key=lambda match: (match.id in under_way, match.group != entry.group, -match.id))
    choices: dict[int, list[_Place]] = {}
    for number in range(1, (stage.rounds or 0) + 1):
        byes = [match for match in matches if match.round == number and len(match.entries) == 1]
        choices[number] = [(bye, bye.entries[0], None) for bye in byes] or [
            (match, stays, rests)
            for match in unscored
            if match.round == number
            for stays, rests in (match.entries, match.entries[::-1])
        ]
    met: set[EntrySnapshot] = set()
    rested: set[EntrySnapshot] = set()
    replaced, tables = [], list[tuple[int, Seating]]()
    # The round with the fewest matches left chooses first, so that another round does not take its only opponents.
    for number in sorted(choices, key=lambda number: len(choices[number])):
        place = next((place for place in choices[number] if place[1] not in met and place[2] not in rested), None)
        if place is None:
            raise Conflict(f"It is too late to enter: everyone plays in round {number}, and it has no place left.")
        match, stays, rests = place
        met.add(stays)
        replaced.append(match.id)
        tables.append((number, [[stays.id], [entry.pk]][:: 1 if number % 2 else -1]))
        if rests:
            rested.add(rests)
            tables.append((number, [[rests.id]]))
    require_idle(stage.matches.filter(pk__in=replaced), interrupt=interrupt)
    return _replace_matches(stage, replaced, sorted(tables, key=lambda table: table[0]))


def _meet_everyone(stage: Stage, entry: Entry) -> list[Match]:
    """Give the entry a fixture against everyone in its group, in the rounds in which they would have rested.

    Withdrawn entries get a fixture too, forfeited like their others, in case they are reinstated.
    """
    snapshot = Snapshot(stage.competition)
    matches = snapshot.matches_in(stage, entry.group)
    fixtures = [match for match in matches if len(match.entries) > 1]
    rivals = [other.id for other in snapshot.entries_in(stage, entry.group) if other.id != entry.pk]
    hosted = Counter(match.entries[0].id for match in fixtures)
    # The rivals with the fewest home matches play the new entry at home.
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
    return _replace_matches(stage, byes, tables)


def _first_free_rounds(pairs: Sequence[tuple[int, int]], fixtures: Sequence[MatchSnapshot]) -> list[int]:
    busy, numbers = rounds_by_entry(fixtures), []
    for home, away in pairs:
        numbers.append(next(number for number in count(1) if number not in busy[home] | busy[away]))
        busy[home].add(numbers[-1])
        busy[away].add(numbers[-1])
    return numbers


def _make_room(stage: Stage, pairs: Sequence[tuple[int, int]], matches: Sequence[MatchSnapshot]) -> list[int]:
    """Rearrange the rounds still to come around the new fixtures. Return the new fixtures' rounds."""
    under_way, played = _begun_ids(stage), {number for _, number in rounds_played(matches)}
    fixtures = sorted((match for match in matches if len(match.entries) > 1), key=lambda match: match.round)
    fixed = {match.id for match in fixtures if match.id in under_way or match.starts_at or match.round in played}
    free = [match for match in fixtures if match.id not in fixed]
    busy = rounds_by_entry([match for match in fixtures if match.id in fixed])
    numbers = pack_into_rounds([*((match.entries[0].id, match.entries[1].id) for match in free), *pairs], busy)
    moves = [(number, f"Round {number}", match.id) for match, number in zip(free, numbers, strict=False)]
    update_rows(Match, ("round", "label"), moves)
    return numbers[len(free) :]


def _begun_ids(stage: Stage) -> set[int]:
    return set(filter_begun(stage.matches.all()).values_list("pk", flat=True))


def _replace_matches(stage: Stage, match_ids: Sequence[int], tables: Sequence[tuple[int, Seating]]) -> list[Match]:
    """Delete the byes or unstarted matches in `match_ids`, and save a match for each (round, seating) in `tables`."""
    replaced = stage.matches.filter(pk__in=match_ids)
    notify_players(replaced.filter(outcome=Match.Outcome.BYE).values_list("pk", flat=True), Reason.BYE_TAKEN)
    notify_players(replaced.filter(state=Match.State.READY).values_list("pk", flat=True), Reason.REDRAWN)
    delete_matches(replaced)
    group_of = dict(stage.competition.entries.values_list("pk", "group"))
    return save_plan(stage, [plan_one_match(number, table, group_of) for number, table in tables])
