"""Works out whom a name typed at the desk means, and asks when it could be someone whom the club already knows."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeVar

from core.errors import Conflict, Invalid
from tournaments.clubs import players
from tournaments.models import Club, Competition, Player, Team, User
from tournaments.models.collation import fold
from tournaments.names import clean_name, name_key

Known = TypeVar("Known", Player, Team)

#: The answer that means none of the candidates.
NEW = "new"
_MAX_CANDIDATES = 12


class AmbiguousName(Conflict):
    """Asks the desk whom a shared or partial name means. The answer is a candidate's id, or `NEW`."""

    is_question = True

    def __init__(self, position: int, typed: str, candidates: Sequence[Player | Team]) -> None:
        super().__init__(f"Who is “{typed}”?", "names")
        self.position, self.typed, self.candidates = position, typed, candidates[:_MAX_CANDIDATES]
        self.extra = {"position": position, "candidates": [{"id": row.pk, "name": row.name} for row in self.candidates]}


def starts_words_of(typed: str, name: str) -> bool:
    """Return whether each typed word starts a different word of the name. `desk.js` matches names in the same way."""
    words, starts = fold(name).split(), sorted(fold(typed).split(), key=len, reverse=True)
    for start in starts:
        if (word := next((word for word in words if word.startswith(start)), None)) is None:
            return False
        words.remove(word)
    return bool(starts)


def is_same_name(typed: str, name: str) -> bool:
    return name_key(fold(typed) or typed) == name_key(fold(name) or name)


def resolve_players(actor: User, club: Club, text: str, answers: Mapping[int, str]) -> list[Player]:
    """Return the one or two players that the text names, adding any who are new. `answers` are keyed by position."""
    names = [clean_name(name, "names") for name in re.split(r"[&+]| and ", text, flags=re.IGNORECASE) if name.strip()]
    if not 1 <= len(names) <= 2:
        raise Invalid("Give one name, or two with & between them.", "names")
    known, resolved = list(club.players.filter(anonymous=False)), []
    for position, name in enumerate(names):
        same = [player for player in known if is_same_name(name, player.name)]
        similar = same or [player for player in known if not player.bot and starts_words_of(name, player.name)]
        if len(same) == 1:
            resolved += same
        elif similar and (chosen := _chosen_candidate(AmbiguousName(position, name, similar), similar, answers)):
            resolved.append(chosen)
        else:
            resolved += players.add_players(actor, club, [name])
    return resolved


def resolve_team(competition: Competition, text: str, answers: Mapping[int, str]) -> Team | None:
    """Return the team that has this name, or the entered team that has this player. None means a new team."""
    name, club = clean_name(text, "names"), competition.club
    teams, entered = list(club.teams.prefetch_related("squad")), set(competition.entries.values_list("team", flat=True))
    same = [team for team in teams if is_same_name(name, team.name)] or [
        team
        for team in teams
        if team.pk in entered and any(is_same_name(name, player.name) for player in team.squad.all())
    ]
    if len(same) == 1:
        return same[0]
    similar = same or [
        team for team in teams if any(starts_words_of(name, str(row)) for row in (team, *team.squad.all()))
    ]
    if similar or any(starts_words_of(name, player.name) for player in club.players.all()):
        return _chosen_candidate(AmbiguousName(0, name, similar), similar, answers)
    return None


def _chosen_candidate(question: AmbiguousName, candidates: Sequence[Known], answers: Mapping[int, str]) -> Known | None:
    """Return the candidate that was chosen, or None for someone new. Raise the question if it has no answer yet."""
    answer = answers.get(question.position)
    chosen = next((candidate for candidate in candidates if str(candidate.pk) == answer), None)
    if chosen is None and answer != NEW:
        raise question
    return chosen
