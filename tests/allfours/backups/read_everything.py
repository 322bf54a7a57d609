"""A script that `allfours shell` runs in a restored site, to open the page of each stored thing.

It also prints the API's answer for each path on its standard input. No worker runs, so the data cannot change
meanwhile.
"""

import json
import sys

from django.test import Client

from games.models import Game, Table
from tournaments import models
from tournaments.accounts import credentials
from tournaments.clubs import private_links


def main():
    owner = models.User.objects.get(username="owner")
    client = Client(headers={"Authorization": f"Bearer {credentials.issue_token(owner)}", "Host": "localhost"})
    client.force_login(owner)
    kinds = (models.Competition, models.Season, models.Series, models.Player, models.Import, Table)
    pages = [row.get_absolute_url() for kind in kinds for row in kind.objects.all()]
    pages += [match.get_absolute_url() for match in list(models.Match.objects.all())[::5]]
    pages += [f"/competitions/{hall.pk}/desk/" for hall in models.Hall.objects.all()]
    pages += [f"/matches/{pad.match_id}/scorepad/" for pad in models.Pad.objects.all()]
    pages += [f"/tables/{game.table.code}/games/{game.number}/" for game in Game.objects.exclude(winner=None)]
    pages += [private_links.path_for(models.Player.objects.first()), "/clubs/red-lion/log/", "/my-matches/"]
    failed = [page for page in pages if client.get(page, follow=True).status_code != 200]
    answers = {path: client.get(path).json() for path in sys.stdin.read().split()}
    print(json.dumps({"opened": len(pages), "failed": failed, "answers": answers}))
