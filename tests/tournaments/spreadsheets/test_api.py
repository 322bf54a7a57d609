"""Tests imports and exports through the API."""

from datetime import timedelta

from django.utils import timezone

from tests.support.cast import matches_of
from tournaments.models import Result
from tournaments.models.imports import Export
from tournaments.spreadsheets.exporting import export_jobs

SHEET = "Date,Home,Away,Score\n1/2/2025,Zoë,Bo,3-1\n1/2/2025,Bo,Cy,three\n"


def test_a_file_is_previewed_answered_confirmed_and_undone(cast):
    api = cast.api(cast.organiser)
    sent = api.client.post("/api/v1/clubs/red-lion/imports?kind=results", SHEET.encode("cp1252"), "text/csv")
    job = sent.json()
    address, (question,) = f"/imports/{job['id']}", job["report"]["questions"]
    assert (sent.status_code, job["state"], question["key"], question["options"][0]["value"]) == (
        201,
        "preview",
        "dates",
        "dmy",
    )
    assert "'dates' needs an answer" in api("POST", f"{address}/confirm", {}).json()["detail"]
    assert api("PATCH", address, {"answers": {"date-order": "dmy"}}).status_code == 422
    report = api.ok("PATCH", address, {"answers": {"dates": "dmy"}})["report"]
    assert (report["read_back"], report["bad_row_count"]) == (["1 Feb 2025: Zoë beat Bo, 3–1 in games"], 1)
    assert api("POST", f"{address}/confirm", {}).status_code == 409

    api.ok("POST", f"{address}/confirm", {"skip_bad_rows": True})
    assert api("POST", f"{address}/confirm", {"skip_bad_rows": True}).status_code == 409
    cast.tasks.run()
    assert (api.ok("GET", address)["state"], Result.objects.count()) == ("done", 1)
    assert b"Bo,Cy,three" in api("GET", f"{address}/bad-rows").content
    api.ok("POST", f"{address}/undo")
    cast.tasks.run()
    assert ([job["state"] for job in api.ok("GET", "/clubs/red-lion/imports")["items"]], Result.objects.count()) == (
        ["undone"],
        0,
    )


def test_fixtures_need_an_event_of_the_clubs_own(cast):
    api, event = cast.api(cast.owner), cast.draft(format="own-fixtures")

    def send(query, club="red-lion", client=api.client):
        return client.post(f"/api/v1/clubs/{club}/imports?{query}", "home,away\nAnn,Bo", "text/csv")

    assert [send(query).status_code for query in ("kind=fixtures", f"kind=results&competition={event.pk}")] == [
        422,
        422,
    ]
    assert send(f"kind=fixtures&competition={event.pk}", "elsewhere", cast.api(cast.outsider).client).status_code == 422
    api.ok("POST", f"/imports/{send(f'kind=fixtures&competition={event.pk}').json()['id']}/confirm", {})
    cast.tasks.run()
    assert len(matches_of(event)) == 1


def test_a_short_export_is_ready_at_once_and_members_are_for_organisers(cast):
    cast.players(["Zoë"])
    job = cast.api(cast.organiser).ok("POST", "/clubs/red-lion/exports", {"what": "members"})
    assert (job["state"], "Zoë".encode() in cast.api(cast.organiser)("GET", f"/exports/{job['id']}/file").content) == (
        "ready",
        True,
    )
    member = cast.api(cast.member)
    assert member("POST", "/clubs/red-lion/exports", {"what": "members"}).status_code == 403
    assert member("GET", f"/exports/{job['id']}/file").status_code == 403


def test_a_long_export_is_written_by_a_worker_though_its_task_is_lost(cast, monkeypatch):
    cast.friendly(*cast.players("AB"))
    browser, api = cast.browser(cast.member), cast.api(cast.member)
    at_once = browser.get("/clubs/red-lion/results.csv").content
    monkeypatch.setattr(export_jobs, "MAX_ROWS_IN_REQUEST", 0)
    asking = browser.get("/clubs/red-lion/results.csv", follow=True)
    page = browser.post(asking.request["PATH_INFO"], asking.context["form"].initial, follow=True)
    job = api.ok("POST", "/clubs/red-lion/exports", {"what": "results"})
    assert (b"Writing the file" in page.content, job["state"], Export.objects.count()) == (True, "writing", 1)
    assert api("GET", f"/exports/{job['id']}/file").status_code == 409

    cast.tasks.lose()
    cast.tasks.sweep()
    assert browser.get(f"/exports/{job['id']}/progress/").json() == {"state": "ready", "progress": 1}
    assert browser.get(f"/exports/{job['id']}/file/").content == at_once
    Export.objects.update(asked_at=timezone.now() - timedelta(hours=2))
    cast.tasks.sweep()
    assert not Export.objects.exists()
