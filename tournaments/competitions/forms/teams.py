"""Forms for a team's squad and its line-ups."""

from collections.abc import Sequence

from django.http import QueryDict

from core.stale_pages import EditForm
from tournaments.clubs.choice_fields import row_checkboxes_field, row_choice_field
from tournaments.competitions.entries import team_line_ups
from tournaments.models import Competition, Player, Side, Team
from tournaments.names import NameField


class TeamForm(EditForm):
    name = NameField(label="Name of the team")

    def __init__(self, data: QueryDict | None, team: Team, players: Sequence[Player], captain: Player | None) -> None:
        squad = [player.pk for player in team.squad.all()] if team.pk else []
        super().__init__(data, initial={"name": team.name, "captain": captain and captain.pk, "squad": squad})
        self.fields["captain"] = row_choice_field(players, blank="Nobody", required=False)
        self.fields["squad"] = row_checkboxes_field(players, required=False)


class LineUpForm(EditForm):
    def __init__(self, data: QueryDict | None, competition: Competition, side: Side) -> None:
        super().__init__(data)
        # The squad's order is a default only online. On paper it would be mistaken for a line-up that was named.
        named = team_line_ups.line_ups_by_table(competition, side) if side.match.online or side.picks.exists() else {}
        self.size = team_line_ups.side_size(competition)
        self.boards = range(1, competition.options.tables + 1)
        for board in self.boards:
            for seat in range(self.size):
                self.fields[f"table_{board}_{seat}"] = row_choice_field(
                    side.players,
                    label=f"Table {board}{', partner' if seat else ''}",
                    blank="Nobody",
                    initial=named[board][seat].pk if board in named else None,
                    required=False,
                )

    def tables(self) -> dict[int, list[Player]]:
        data, seats = self.cleaned_data, range(self.size)
        tables = {board: [data[f"table_{board}_{seat}"] for seat in seats] for board in self.boards}
        return {board: list(filter(None, players)) for board, players in tables.items() if any(players)}
