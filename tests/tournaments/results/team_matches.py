"""Short ways to set up team matches on several tables, and to keep their tables' cards."""

import itertools

from tests.support.cast import matches_of
from tournaments.clubs import private_links
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import registration, teams
from tournaments.competitions.matches.match_queries import reload_match
from tournaments.competitions.progress.processing import process_pending
from tournaments.hall import desk
from tournaments.models import Team
from tournaments.pairing.match_rules import MatchRule
from tournaments.results.table_cards import changes
from tournaments.results.table_cards.lines import TableScore
from tournaments.results.table_cards.tally import load_cards

HOME, AWAY = 0, 1
_TAP_IDS = itertools.count()


def team_event(cast, names="AB", rule=("race-to", 3), room=None, **plan):
    """Start an event on two tables. Team A has the players A1 to A5, of whom A1 is its captain, and so on."""
    plan = {"preset": "trinidad", "entry_kind": "team", "tables": 2, "match_rule": MatchRule(*rule)} | plan
    competition = cast.draft(**plan)
    for seed, name in enumerate(names, 1):
        squad = cast.players([f"{name}{number}" for number in range(1, 6)])
        team = teams.save_team(cast.owner, Team(club=cast.club), name, squad, squad[0])
        registration.enter(cast.owner, competition, [], team=team, seed=seed)
    if room:
        desk.set_up_hall(cast.owner, competition, room, None)
    drafts.publish_draw(cast.owner, competition)
    cast.tasks.run()
    return competition


def team_match(cast, *arguments, **plan):
    return matches_of(team_event(cast, *arguments, **plan))[0]


def player(match, name):
    return match.stage.competition.club.players.get(name=name)


def pairs_at(match, table):
    """Return the usual line-ups of a table: each side's first two players at table 1, and its next two at table 2."""
    return [[each.pk for each in side.players[2 * table - 2 :][:2]] for side in match.sides.all()]


def totals(match, table, games, hang_jacks=None, **more):
    return TableScore(games=list(games), hang_jacks=hang_jacks, line_ups=pairs_at(match, table), **more)


def win(actor, match, table, side, **options):
    return changes.add_game(
        actor, match, table, totals(match, table, [int(side == HOME), int(side == AWAY)]), **options
    )


def settled(match):
    """Process the club's results, and return the match as it then is."""
    process_pending(match.stage.competition.club)
    return reload_match(match)


def state_of(match):
    match = settled(match)
    return match.state, match.games, load_cards(match).games


def results_of(match):
    """Return a match's results as (home players, away players, games, hang jacks), with the players' names joined."""
    return [
        (
            *("".join(each.name for each in side.line_up.all()) for side in result.sides.all()),
            result.games,
            [(side.hang_jacks or 0) + (side.other_hang_jacks or 0) for side in result.sides.all()],
        )
        for result in settled(match).results.counted()
    ]


class TablePhone:
    """A client that has one table's card open, and sends taps as the page's script does."""

    def __init__(self, cast, match, table, who=None):
        """`who` is the name of a player who uses their private link. The default is the club's scorer."""
        self.client, self.pairs = cast.browser(None if who else cast.scorer), pairs_at(match, table)
        home = private_links.path_for(player(match, who)) if who else "/"
        self.page = f"{home}matches/{match.pk}/tables/{table}/scorepad/"
        self.refresh()

    def refresh(self):
        self.state = self.client.get(f"{self.page}taps/", headers={"X-Requested-With": "fetch"}).json()["state"]
        return self.state["card"]

    def batch(self, *actions):
        """Return a batch of taps. An action may be "undo", and may say how many seconds `ago` it was made."""
        taps, marks = [], [line["id"] for line in self.state["lines"]]
        for action in actions:
            tap = {"id": f"t{next(_TAP_IDS)}", "after": marks[-1] if marks else None, "pairs": self.pairs}
            tap |= {"undo": marks.pop()} if action == "undo" else action
            marks += [tap["id"]] * bool(tap.keys() & {"won", "hung", "count", "point"})
            # The phone's clock is decades out, which must not matter.
            taps.append(tap | {"at": 10**9 - 1000 * tap.pop("ago", 0)})
        taps = [{name: value for name, value in tap.items() if name != "ago"} for tap in taps]
        return {"seen": self.state["seen"], "sent_at": 10**9, "taps": taps}

    def post(self, batch):
        """Send a batch, and return the reason why a tap was refused, if one was."""
        headers = {"X-Requested-With": "fetch"}
        answer = self.client.post(f"{self.page}taps/", batch, "application/json", headers=headers).json()
        self.state = answer["state"]
        return answer["refused"] and answer["refused"]["reason"]

    def send(self, *actions):
        return self.post(self.batch(*actions))

    def submit(self):
        return self.send({"submit": True, "score": self.refresh()["submit"]["score"]})

    @property
    def tags(self):
        return [mark["tag"] for mark in self.refresh()["marks"].values()]
