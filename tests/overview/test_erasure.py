"""Tests that the audit log names people by id, and that erasing a person removes their name and nobody else's."""

import re
from datetime import UTC, datetime
from importlib import import_module

import pytest
from django.apps import apps

from core.errors import NotFound
from overview.players import merge, privacy
from tests.support.cast import matches_of
from tests.support.stored_text import names_logged_as_text, tables_holding
from tournaments.clubs import founding, invitations, notify, players, private_links, roles
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.erased_details import ErasedDetails
from tournaments.competitions.entries import registration, teams
from tournaments.models import AuditEntry, Role, Team, User
from tournaments.people import details
from tournaments.results import reports
from tournaments.results.match_score import Score


def log(cast):
    return [" | ".join(filter(None, entry.in_words)) for entry in cast.club.audit_entries.reverse()]


def claim(user, player):
    player.refresh_from_db()
    invitations.accept_invitation(user, invitations.invitation_path(player).split("/")[2])


def test_a_name_that_is_logged_as_text_is_caught(cast):
    for player in cast.players(["Ann Lee", "Bo"]):
        audit(cast.club, None, "right", player, f"Thanked {mention(player)}")
        audit(cast.club, None, "wrong", player, "Thanked someone", after=f"{player} & another")
    assert [line[0] for line in names_logged_as_text()] == ["wrong", "wrong"]
    AuditEntry.objects.all().delete()


def test_names_are_text_even_if_they_look_like_mentions(cast):
    (player,) = cast.players(["{0} <player 1> {"])
    teams.save_team(cast.owner, Team(club=cast.club), "{0.__class__} }", [player], None)
    assert log(cast)[-1] == "Added the team {0.__class__} } | {0.__class__} }: {0} <player 1> {"


def test_a_line_keeps_the_name_that_it_was_written_with(cast):
    ann, twin, spare = cast.players(["Ann", "A. Lee", "Spare"])
    details.change_player(cast.owner, ann, name="Ann Lee")
    merge.merge_players(cast.owner, ann, twin)
    players.remove_player(cast.owner, spare)
    assert log(cast)[1:] == [
        *("Added the player Ann", "Added the player A. Lee", "Added the player Spare"),
        *("Renamed a player | Ann | Ann Lee", "Merged A. Lee into Ann Lee", "Removed the player Spare"),
    ]


def test_erasing_may_leaves_the_month_and_her_namesake(cast):
    may, namesake, bo = cast.players(["May", "May", "Bo"])
    for player in (may, namesake):
        cast.friendly(player, bo, played_at=datetime(2025, 5, 3, 20, tzinfo=UTC))
    cast.draft([may, namesake], name="May Cup")
    before = log(cast)
    privacy.anonymise(cast.owner, may)
    assert [(old, new) for old, new in zip(before, log(cast), strict=False) if old != new] == [
        (old, old.replace("May", f"Former player {may.pk}", 1))
        for old in ("Added the player May", before[4], "Entered May in May Cup")
    ]
    assert ("03 May 2025" in log(cast)[4] or "3 May 2025" in log(cast)[4], "May v Bo" in log(cast)[5]) == (True, True)


@pytest.mark.parametrize("has_left", [False, True], ids=["member", "removed"])
def test_no_spelling_of_an_erased_name_stays_in_any_table(cast, has_left):
    account, api = User.objects.create_user("zq"), cast.browser(None)
    token = cast.api(cast.owner).client.defaults["HTTP_AUTHORIZATION"]
    headers = {"Authorization": token, "Idempotency-Key": "one"}
    api.post("/api/v1/clubs/red-lion/players", {"name": "zelda quill"}, "application/json", headers=headers)
    zelda, (twin, removed, rival) = cast.club.players.get(), cast.players(["Z. Quill", "Zelda Quill", "Rival"])
    players.remove_player(cast.owner, removed)
    for name in ("ZELDA QUILL", "Zelda Quill"):
        zelda = details.change_player(cast.owner, zelda, name=name, email="quill@example.org")
    merge.merge_players(cast.owner, zelda, twin)
    account.name = "Zelda Q-Quill"
    claim(account, zelda)
    claim(cast.member, rival)
    roles.set_role(cast.owner, cast.club, account.memberships.get().pk, Role.SCORER)
    teams.save_team(cast.owner, Team(club=cast.club), "Swan", [zelda], zelda)
    cast.friendly(zelda, rival, by=account)
    cup = cast.started([zelda, rival])
    reports.report_score(players.find_player(zelda.pk), matches_of(cup)[0], Score(games=[1, 0]))
    registration.enter(cast.owner, cast.draft(), [zelda], title="Mrs Zelda Quill")
    cast.tasks.sweep()
    notify.send_to_players(matches_of(cup)[0], "moved", "this match has moved")
    cast.imported("members", "name,email\nZelda Quill,new.quill@example.org")
    cast.upload("results", "date,side a,side b,score\n2024-01-02,Zelda Quilll,Rival,3-1")
    if has_left:
        roles.remove_member(cast.owner, cast.club, account.memberships.get().pk)
    assert {"tournaments_submission", "tournaments_notice", "tournaments_upload"} < set(tables_holding("quill"))

    privacy.anonymise(cast.owner, zelda)
    assert tables_holding("quill") == tables_holding("zelda") == []
    page = cast.browser(cast.owner).get("/clubs/red-lion/log/").text
    assert ("zq ·" in page, f"Former player {zelda.pk} ·" in page) == (False, True)


def test_erased_details_are_recognised_in_their_own_club_alone(cast):
    kept, gone, erased = cast.players(["Ann Lee", "Anne Lee", "Bo O’Neil"])
    details.change_player(cast.owner, gone, number="007", email="anne@example.org")
    details.change_player(cast.owner, erased, name="Bo King")
    merge.merge_players(cast.owner, kept, gone)
    privacy.anonymise(cast.owner, erased)

    found = ErasedDetails(cast.club)
    assert found.by_name("anne lee") == found.by_number("7") == found.by_email("Anne@example.org") == [kept.pk]
    assert found.by_name("BO  O'NEIL") == found.by_name("Bo King") == [erased.pk]
    other = founding.found_club(cast.owner, "Swan")
    assert found.by_name("7") == found.by_number("") == ErasedDetails(other).by_name("Bo King") == []


def test_a_stale_page_erases_nobody(cast):
    (player,) = cast.players("A")
    seen = privacy.player_fingerprint(player)
    claim(cast.member, player)
    page = cast.browser(cast.owner).post(f"/players/{player.pk}/anonymise/", {"seen": seen})
    assert ("changed while you had the page open" in page.text, cast.member.players.count()) == (True, 1)


class TestLinesThatTheFirstReleaseStored:
    """In player line, [brackets] mark the person who will be erased."""

    def convert(self, cast, lines):
        AuditEntry.objects.all().delete()
        for action, subject, *texts in lines:
            kind, pk = subject if isinstance(subject, tuple) else (subject._meta.model_name, subject.pk)
            plain = [text.replace("[", "").replace("]", "") for text in texts]
            cast.club.audit_entries.create(
                action=action,
                actor=cast.outsider if action == "member.joined" else cast.owner,
                subject_type=f"tournaments.{kind}",
                subject_id=pk,
                **dict(zip(("summary", "before", "after"), plain, strict=False)),
            )
        import_module("tournaments.migrations.0008_people_by_id").convert_logs(apps, None)
        marked = [" | ".join(filter(None, line[2:])) for line in lines]
        assert log(cast) == [line.replace("[", "").replace("]", "") for line in marked]
        return marked

    def test_every_spelling_goes_and_nothing_else(self, cast):
        may, namesake, bo, comma = cast.players(["May", "May", "Bo {0}", "Lee, May"])
        own, theirs = (cast.started([player, bo], name="Swiss, May") for player in (may, namesake))
        match, other_match = matches_of(own)[0], matches_of(theirs)[0]
        result, other_result = cast.friendly(may, bo), cast.friendly(namesake, bo)
        team = teams.save_team(cast.owner, Team(club=cast.club), "May Flies", [may, bo, comma], may)
        game = "Swiss, May, Final: [May] v Bo {0}"
        marked = self.convert(
            cast,
            [
                ("player.added", may, "Added the player [MAY]"),
                ("player.added", namesake, "Added the player May"),
                ("player.added", ("player", 99999), "Added the player [Mae]"),
                ("player.renamed", ("player", 99999), "Renamed a player", "[Mae]", "[Maye]"),
                ("player.merged", may, "Merged [Maye] into [MAY]"),
                ("player.renamed", may, "Renamed a player", "[MAY]", "[May]"),
                ("player.changed", may, "Changed where [May] starts", "1500", "1600"),
                ("link.revoked", may, "Replaced the private link of [May]"),
                ("competition.created", own, "Created Swiss, May"),
                ("entry.added", own, "Entered [Mae] & Bo {0} in Swiss, May"),
                ("entry.added", theirs, "Entered May in Swiss, May"),
                ("entry.pinned", own, "Pinned [May] to table 3"),
                ("points.deducted", own, "Deducted 2 from [May]: late in May"),
                ("result.reported", match, f"Reported {game}, by the private link of [May]", "", "1–0"),
                ("result.corrected", match, f"Corrected {game}", "1–0", "[May] and Bo {0} absent"),
                ("result.entered", other_match, "Entered Swiss, May, Final: May v Bo {0}", "", "1–0"),
                ("match.dated", match, f"Moved {game}", "Sat 3 May, 20:00, May", "Sun 4 May, 20:00"),
                ("match.moved", match, f"Moved {game} to paper"),
                ("table.substituted", match, "Seated Bo {0} in place of [May] at Swiss, May · Final"),
                ("result.entered", result, "Entered a friendly", "", "[May] v Bo {0}, 1–0, 03 May 2025 20:00"),
                ("result.entered", other_result, "Entered a friendly", "", "May v Bo {0}, 1–0, 03 May 2025 20:00"),
                ("team.saved", team, "Added the team May Flies", "", "May Flies: Bo {0}, Lee, May, [May] (captain)"),
            ],
        )
        privacy.anonymise(cast.owner, may)
        assert log(cast)[:-1] == [re.sub(r"\[.*?]", f"Former player {may.pk}", line) for line in marked]

    def test_a_name_that_could_be_either_namesakes_is_credited_to_neither(self, cast):
        _, namesake = cast.players(["May", "May"])
        self.convert(cast, [("entry.removed", cast.draft(), "Took May out of Cup")])
        privacy.anonymise(cast.owner, namesake)
        assert log(cast)[0] == "Took (name erased) out of Cup"

    def test_someone_who_was_removed_stays_out(self, cast):
        (player,) = cast.players(["Zelda"])
        link, joined = private_links.token_for(player), ("membership", 99999)
        lines = [
            ("member.joined", joined, "Joined as Zelda"),
            ("member.removed", joined, "Took Zelda L out of the club"),
        ]
        self.convert(cast, lines)
        assert [(former.user, former.player) for former in roles.barred_members(cast.club)] == [(cast.outsider, player)]
        with pytest.raises(NotFound):
            private_links.read_token(link)
        privacy.anonymise(cast.owner, player)
        assert tables_holding("Zelda") == []
