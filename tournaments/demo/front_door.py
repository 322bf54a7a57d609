"""Gives the sample club an About, news, phone numbers, and requests that wait for its organiser."""

from datetime import timedelta

from django.utils import timezone

from tournaments.clubs import about, join_requests, news
from tournaments.joining import squads
from tournaments.models import Club, NewsPost, Player, Season, User

_POSTS = (
    (9, "The Pairs Shield has been won", "Thank you to everyone who came, and to the Red Lion for the sandwiches."),
    (2, "New players are welcome on Tuesdays", "Bring a friend. We will teach anyone to beg, run and hang a jack."),
)


def add_front_door(club: Club, organiser: User, captain: User) -> None:
    """Add the sample's front door. `captain` captains a team in the club's open season."""
    about.change_about(
        organiser,
        club,
        about="A friendly club for All Fours, Pitch and Don, with a pub league and a cup or two each year.",
        meets="Tuesdays at 8, upstairs at the Red Lion",
        contact="Ann Lee, the secretary: ann@example.org",
    )
    for days_ago, headline, text in _POSTS:
        post = news.write_post(organiser, club, headline, text, tell_members=days_ago < 7)
        NewsPost.objects.filter(pk=post.pk).update(posted_at=timezone.now() - timedelta(days=days_ago))

    # The numbers from 555-0100 to 555-0199 are reserved for fiction.
    people = list(club.players.filter(bot="", captaincies__isnull=False).distinct()[:100])
    for number, player in enumerate(people, 100):
        player.phone = f"+1 868 555 0{number}"
    Player.objects.bulk_update(people, ["phone"])

    stranger = User.objects.named("sample-mavis") or User.objects.create_user("sample-mavis", name="Mavis Drayton")
    join_requests.ask_to_join(stranger, club, "I have just moved here, and I played for years at home.")
    season = Season.objects.get(league__club=club, closed_at=None, competitions__entries__team__captain__user=captain)
    Season.objects.filter(pk=season.pk).update(approves_players=True)
    team = club.teams.get(captain__user=captain, entries__competition__season=season)
    squads.register(captain, team, "Noel Prescod")
