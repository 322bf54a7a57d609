"""Builds a made-up club. The engine plays its past games, and the site's ordinary functions enter the results."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple, TypeAlias

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

import engine
import engine.bots
from tournaments.clubs.players import add_players
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import registration, team_line_ups
from tournaments.competitions.matches import online_matches
from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.competitions.progress.processing import process_pending
from tournaments.competitions.setup import CompetitionSettings, create_competition
from tournaments.demo import hosting, league_secretary
from tournaments.demo.caribbean_day import add_caribbean_day
from tournaments.demo.coming_event import announce_for_saturday
from tournaments.demo.front_door import add_front_door
from tournaments.demo.setback_night import add_setback_night
from tournaments.leagues import closing, fixtures, seasons, series
from tournaments.models import Club, Competition, Import, Match, Membership, Player, Result, Role, Season, Series, User
from tournaments.pairing.formats import Options
from tournaments.pairing.match_rules import MatchRule
from tournaments.pairing.ranking.points_race import PointsRace
from tournaments.pairing.ranking.schemes import READY_MADE
from tournaments.results import friendlies
from tournaments.results.entry import enter_result
from tournaments.results.match_score import GameScore, Score
from tournaments.spreadsheets.importing import import_jobs

#: A sample player's skill is the chance that they make the `club` bot's move rather than the `easy` bot's.
_SKILL_BY_NAME = {
    "Ann Lee": 0.9,
    "Bo King": 0.6,
    "Cecil Baptiste": 1.0,
    "Dolores Khan": 0.95,
    "Errol Finch": 0.5,
    "Faye Ramdial": 0.8,
    "Gus Holroyd": 0.3,
    "Hazel Pierre": 0.7,
    "Ivan Mottley": 0.1,
    "Joyce Sugden": 0.85,
    "Kelvin Ali": 0.4,
    "Lorna Whiteley": 0.2,
}
_TEAMS = (
    ("Kick and Run", "The Red Lion"),
    ("Low Riders", "The Crown"),
    ("The Beggars", "Parish Hall"),
    ("Tens and Aces", "The Red Lion"),
    ("Jack Hangers", "The Crown"),
    ("Gift Horses", "The Anchor"),
)
_ACCOUNTS = (("sample-ann", "Ann Lee", Role.OWNER), ("sample-bo", "Bo King", Role.MEMBER))
_WEEKS = 12

LineUps: TypeAlias = Sequence[Sequence[Player]]


class SampleAccount(NamedTuple):
    username: str
    name: str
    role: str
    password: str


def sample_accounts() -> list[SampleAccount]:
    """Return the sample accounts. Their passwords derive from the secret key, so they are stable and differ by site."""
    return [
        SampleAccount(username, name, role, salted_hmac("allfours.demo", username).hexdigest()[:10])
        for username, name, role in _ACCOUNTS
    ]


@transaction.atomic
def get_or_create_club() -> Club:
    return Club.objects.filter(is_sample=True).first() or _SampleClubBuilder().build()


class _SampleClubBuilder:
    def __init__(self) -> None:
        self.rng = random.Random(4)
        self.bots = {level: engine.bots.create(level, seed=4) for level in ("easy", "club")}
        self.club = Club.objects.create(
            name="Hang Jack Social Club", slug="sample", is_sample=True, time_zone="America/Port_of_Spain"
        )
        users = {account.name: self._create_account(account) for account in sample_accounts()}
        self.organiser, self.member = users["Ann Lee"], users["Bo King"]
        self.people = add_players(self.organiser, self.club, list(_SKILL_BY_NAME))
        for name, user in users.items():
            self.club.players.filter(name=name).update(user=user)

    def build(self) -> Club:
        hosting.add_host(self.club, self.organiser)
        self._import_club_nights()
        singles = [[player] for player in self.people]
        pairs = [self.people[index : index + 2] for index in range(0, len(self.people), 2)]
        best_of_three = MatchRule("best-of", 3)

        settings = CompetitionSettings(name="Club Night Swiss", format="swiss", preset="pitch")
        swiss = self._start_event(settings, singles[:9])
        self._play_rounds(swiss, 4, _club_night_start(8) + timedelta(days=1))
        cup = self._start_event(CompetitionSettings(name="Founders' Cup", match_rule=best_of_three), singles)
        self._play_rounds(cup, 4, _club_night_start(5) + timedelta(days=1))
        settings = CompetitionSettings(name="Pairs Shield", preset="trinidad", match_rule=best_of_three)
        shield = self._start_event(settings, pairs)
        self._play_rounds(shield, 3, _club_night_start(2) + timedelta(days=1))
        race = PointsRace([10, 7, 5, 3], attendance=1, best=2)
        event_ids = [swiss.pk, cup.pk, shield.pk]
        series.save_series(self.organiser, Series(club=self.club), "Player of the Year", race, event_ids)
        add_setback_night(self.organiser, self.club, self.people[3:], _club_night_start(1) + timedelta(days=1))
        self._run_league()
        add_front_door(self.club, self.organiser, self.member)
        self._start_championship()
        add_caribbean_day(self.organiser, self.club, self.people[2:])

        settings = CompetitionSettings(
            name="Don Night", preset="nine-card-don", entry_kind="pair", match_rule=best_of_three
        )
        announce_for_saturday(self.organiser, self._create_event(settings, pairs[1:4]))
        return self.club

    def _run_league(self) -> None:
        """Create a league of two divisions, with one closed season and one that is half played."""
        scoring, today = READY_MADE["yorkshire"], timezone.now().date()
        settings = CompetitionSettings(
            name="Season 1",
            entry_kind="team",
            preset=scoring.preset,
            house_rules={"target": scoring.target},
            match_rule=scoring.match_rule,
            scheme=scoring.scheme,
        )
        dates = {"starts_on": today - timedelta(weeks=11), "weekday": 1, "movers": 1}
        season = seasons.create_season(self.organiser, self.club, "Pub League", settings, dates)
        seasons.add_division(self.organiser, season)
        for index, (name, venue) in enumerate(_TEAMS):
            division = seasons.reload_season(season).divisions[index // 3]
            entry = registration.enter(self.organiser, division, self.people[index::6], title=name)
            seasons.set_venue(self.organiser, entry, venue)
        fixtures.publish_fixtures(self.organiser, seasons.reload_season(season))
        self._play_season(season)
        next_season = closing.close_season(self.organiser, season, "Season 2", today - timedelta(weeks=4))
        assert next_season is not None
        seasons.change_season(self.organiser, next_season, {}, replace(settings, options=Options(legs=2)))
        fixtures.publish_fixtures(self.organiser, seasons.reload_season(next_season))
        unsettled = league_secretary.matches_to_leave(next_season)
        self._play_season(next_season, unsettled)
        league_secretary.leave_results_to_chase(self.organiser, next_season, unsettled)
        league_secretary.charge_fees(self.organiser, seasons.reload_season(season))
        league_secretary.charge_fees(self.organiser, seasons.reload_season(next_season), paid=[12_000, 5_000, 0])

    def _play_season(self, season: Season, unsettled: Sequence[Match] = ()) -> None:
        """Play a season's fixtures that are dated before now, except those that are to be left unsettled."""
        for match in matches_with_sides().filter(stage__competition__season=season, starts_at__lt=timezone.now()):
            if match not in unsettled:
                self._play_match(match, match.starts_at or timezone.now())

    def _start_championship(self) -> None:
        """Start a knockout and play two quarter-finals, leaving each sample account an online match against a bot."""
        bots = add_players(self.organiser, self.club, ["Robo Rita", "Tin Tommy"], bot="club")
        entrants = [*self.people[:6], *reversed(bots)]
        settings = CompetitionSettings(name="Club Championship", preset="seven-up")
        championship = self._start_event(settings, [[player] for player in entrants], seeded=True)
        for match in matches_with_sides().filter(stage__competition=championship):
            if not match.is_open or any(player.bot for side in self._line_ups(match) for player in side):
                online_matches.set_online(self.organiser, match, True)
            else:
                self._play_match(match, timezone.now())

    def _import_club_nights(self) -> None:
        """Import past club nights from a spreadsheet, and have Bo report a friendly for Ann to confirm."""
        rows = ["date,side a,side b,games a,games b"]
        for weeks_ago in range(_WEEKS, 0, -1):
            rows += [f"{_club_night_start(weeks_ago).isoformat()},{row}" for row in self._play_club_night()]
        job = Import(club=self.club, kind=Import.Kind.RESULTS, file_name="club-nights.csv", made_by=self.organiser)
        import_jobs.import_now(job, "\n".join(rows).encode())
        ann, bo = self.people[:2]
        friendlies.record_friendly(self.member, self.club, [[bo.pk], [ann.pk]], [2, 1])

    def _play_club_night(self) -> Iterator[str]:
        """Play one night of singles and pairs, and yield each result as the cells of a CSV row after its date."""
        for preset, size in (("all-fours", 1), ("trinidad", 2)):
            rules, shuffled = engine.preset(preset), self.rng.sample(self.people, len(self.people))
            sides = [shuffled[index : index + size] for index in range(0, len(shuffled), size)]
            for table in zip(sides[::2], sides[1::2], strict=True):
                winners = [self._play_game(rules, table).winner for _ in range(3)]
                names = ",".join(" & ".join(map(str, side)) for side in table)
                yield f"{names},{winners.count(0)},{winners.count(1)}"

    def _create_event(self, settings: CompetitionSettings, entrants: LineUps, seeded: bool = False) -> Competition:
        competition = create_competition(self.organiser, self.club, settings)
        for seed, players in enumerate(entrants, 1):
            registration.enter(self.organiser, competition, players, seed=seed if seeded else None)
        return competition

    def _start_event(self, settings: CompetitionSettings, entrants: LineUps, seeded: bool = False) -> Competition:
        competition = self._create_event(settings, entrants, seeded)
        drafts.publish_draw(self.organiser, competition)
        return competition

    def _play_rounds(self, competition: Competition, rounds: int, when: datetime) -> None:
        Competition.objects.filter(pk=competition.pk).update(started_at=when)
        for number in range(1, rounds + 1):
            if competition.format == "swiss" and number > 1:
                drafts.pair_round(self.organiser, competition, number)
            for match in matches_with_sides().filter(stage__competition=competition, round=number, state="ready"):
                self._play_match(match, when + timedelta(minutes=40 * number))

    def _play_match(self, match: Match, when: datetime) -> None:
        competition, sides, games, won = match.stage.competition, self._line_ups(match), [], [0, 0]
        while not competition.match_rule.is_over(won):
            game = self._play_game(competition.game_rules, sides)
            hangers = [award.side for hand in game.hands for award in hand.awards if award.kind == "hang-jack"]
            line_ups = [[player.pk for player in side] for side in sides]
            hang_jacks = [hangers.count(0), hangers.count(1)] if competition.counts_hang_jacks else None
            games.append(GameScore(points=list(game.scores), hang_jacks=hang_jacks, line_ups=line_ups))
            won[game.winner or 0] += 1
        enter_result(self.organiser, match, Score(by_game=games))
        Result.objects.filter(match=match).update(played_at=when)
        process_pending(self.club)

    def _play_game(self, rules: engine.Rules, sides: LineUps) -> engine.Game:
        game = engine.new_game(rules, self.rng.randrange(rules.players))
        while game.winner is None:
            if (seat := game.to_act) is None:
                game = game.deal(self.rng.sample(engine.PACK, 52))
            else:
                plays_well = self.rng.random() < _SKILL_BY_NAME[sides[seat % 2][seat // 2].name]
                game = game.apply(self.bots["club" if plays_well else "easy"].choose(game.view(seat)))
        return game

    def _create_account(self, account: SampleAccount) -> User:
        # The accounts outlive a sample club that someone has tried deleting.
        user = User.objects.named(account.username) or User(username=account.username, name=account.name)
        user.set_password(account.password)
        user.save()
        Membership.objects.create(club=self.club, user=user, role=account.role)
        return user

    @staticmethod
    def _line_ups(match: Match) -> list[list[Player]]:
        return [team_line_ups.line_ups_by_table(match.stage.competition, side)[1] for side in match.sides.all()]


def _club_night_start(weeks_ago: int) -> datetime:
    return (timezone.now() - timedelta(weeks=weeks_ago)).replace(hour=23, minute=0, second=0, microsecond=0)
