from datetime import datetime
from typing import Annotated, Any, Literal

from django.db.models import QuerySet
from django.http import HttpResponse
from ninja import Field, Query, Router, Schema, Status
from ninja.pagination import paginate
from pydantic import StringConstraints

from core.api import Body, Id, Pagination, responses
from core.errors import Conflict, Invalid
from tournaments.accounts.requests import ApiRequest
from tournaments.clubs.permissions import Power, open_club
from tournaments.models import Club, Competition, Import, Season
from tournaments.models.imports import Export
from tournaments.spreadsheets.exporting import export_jobs
from tournaments.spreadsheets.importing import import_jobs
from tournaments.spreadsheets.reading import limits
from tournaments.spreadsheets.reading.answers import check_answers
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.views import exports

router = Router(tags=["Spreadsheets"])

# These are Literals because OpenAPI names an enum by its class alone, so `Import.State` would replace `Match.State`.
_Kind = Literal["members", "results", "fixtures"]
_ImportState = Literal["reading", "preview", "saving", "rating", "done", "undoing", "undone"]
_Short = Annotated[str, StringConstraints(max_length=200)]
_BYTES = {"schema": {"type": "string", "format": "binary"}}
_UPLOAD = {"content": {"application/octet-stream": _BYTES}}
_FILE_RESPONSE = {
    "responses": {200: {"description": "The file", "content": dict.fromkeys(exports.CONTENT_TYPES.values(), _BYTES)}}
}


class NewImport(Schema):
    kind: _Kind = "results"
    name: str = Field("Uploaded file", max_length=200, description="What to call the file.")
    competition: int | None = Field(None, ge=1, le=2**63 - 1, description="For fixtures, give this or `season`.")
    season: int | None = Field(None, ge=1, le=2**63 - 1)


class Answers(Body):
    answers: dict[_Short, _Short] = Field(max_length=1000, description="By question key, or `column-N` for a column.")


class Confirming(Body):
    skip_bad_rows: bool = Field(False, description="Leave out the rows that have faults.")


class OptionOut(Schema):
    value: str
    label: str


class QuestionOut(Schema):
    key: str
    text: str
    options: list[OptionOut] = Field(description="Empty if the answer is typed.")
    answer: str = Field(description="Empty if the import is waiting for an answer.")

    @staticmethod
    def resolve_options(question: Any) -> list[dict[str, str]]:
        return [{"value": value, "label": label} for value, label in question.options]


class ColumnOut(Schema):
    index: int
    heading: str
    field: str = Field(description="Empty if the column is passed over.")
    examples: list[str]


class ReportOut(Schema):
    additions: list[str]
    known: int = Field(description="How many rows the club already has.")
    read_back: list[str]
    changes: list[str]
    faults: list[str]
    fault_count: int
    bad_row_count: int
    questions: list[QuestionOut]
    columns: list[ColumnOut]
    passed_over: list[str]
    passed_over_count: int
    notes: list[str]


class ImportOut(Schema):
    id: int
    kind: _Kind
    file_name: str
    state: _ImportState = Field(description="Poll until it is `preview`, `done` or `undone`.")
    progress: float
    created_at: datetime
    report: ReportOut

    @staticmethod
    def resolve_report(job: Import) -> ImportReport:
        return ImportReport.from_dict(job.report)


class NewExport(Body):
    what: Export.What
    format: Literal["csv", "xlsx"] = "csv"
    competition: Id | None = Field(None, description="For `standings` and `fixtures`.")


class ExportOut(Schema):
    id: int
    what: Export.What
    format: str = Field(validation_alias="ending")
    state: Literal["writing", "ready"] = Field(description="Poll until `ready`. The file is then kept for an hour.")
    progress: float


@router.post("/clubs/{slug:slug}/imports", response=responses(201, ImportOut), openapi_extra={"requestBody": _UPLOAD})
def upload(request: ApiRequest, slug: str, about: Query[NewImport]) -> Status[Import]:
    """Uploads a file, sent as the request's body, for a preview. Nothing is saved until the import is confirmed."""
    club = open_club(request.auth, slug, Power.ORGANISE).club
    if (about.kind == "fixtures") != bool(about.competition or about.season) or (about.competition and about.season):
        raise Invalid("Give either a competition or a season for fixtures, and only for those.", "competition")
    if request.content_type == "multipart/form-data":
        raise Invalid("Send the file itself as the body, as curl's --data-binary does.", "file")
    season = Season.objects.filter(league__club=club, pk=about.season).first() if about.season else None
    if about.season and season is None:
        raise Invalid(f"{club} has no season {about.season}.", "season")
    into, content = season or _find_competition(club, about.competition), request.read(limits.MAX_BYTES + 1)
    job = import_jobs.upload(request.auth, club, about.kind, about.name, content, into)
    return Status(201, _load_import(request, job.pk))


@router.get("/clubs/{slug:slug}/imports", response=responses(200, list[ImportOut]))
@paginate(Pagination)
def list_imports(request: ApiRequest, slug: str) -> QuerySet[Import]:
    """Lists the club's imports, newest first."""
    return open_club(request.auth, slug, Power.ORGANISE).club.imports.defer("changes")


@router.get("/imports/{int:id}", response=responses(200, ImportOut))
def get_import(request: ApiRequest, id: int) -> Import:
    return _load_import(request, id)


@router.patch("/imports/{int:id}", response=responses(200, ImportOut))
def answer(request: ApiRequest, id: int, body: Answers) -> Import:
    """Adds these answers to those given so far, and reads the file again."""
    job = _load_import(request, id)
    check_answers(body.answers)
    import_jobs.answer(request.auth, job, job.answers | body.answers)
    return _load_import(request, id)


@router.post("/imports/{int:id}/confirm", response=responses(200, ImportOut))
def confirm_import(request: ApiRequest, id: int, body: Confirming) -> Import:
    """Saves what the preview shows. If the club's data has changed since, the file is previewed again instead."""
    job = _load_import(request, id)
    if job.state == Import.State.PREVIEW and (why := ImportReport.from_dict(job.report).obstacle(body.skip_bad_rows)):
        raise Conflict(why)
    import_jobs.confirm(request.auth, job, skip_bad_rows=body.skip_bad_rows)
    return _load_import(request, id)


@router.post("/imports/{int:id}/undo", response=responses(200, ImportOut))
def undo(request: ApiRequest, id: int) -> Import:
    import_jobs.undo(request.auth, _load_import(request, id))
    return _load_import(request, id)


@router.delete("/imports/{int:id}", response=responses(204, None))
def drop(request: ApiRequest, id: int) -> Status[None]:
    """Drops a file that has not been imported."""
    import_jobs.drop(request.auth, _load_import(request, id))
    return Status(204, None)


@router.get("/imports/{int:id}/bad-rows", response=responses(200, None), openapi_extra=_FILE_RESPONSE)
def bad_rows(request: ApiRequest, id: int) -> HttpResponse:
    """Gives the rows that have faults as a CSV file, to be corrected and imported again."""
    return exports.bad_rows_response(_load_import(request, id))


@router.post("/clubs/{slug:slug}/exports", response=responses(201, ExportOut))
def start_export(request: ApiRequest, slug: str, body: NewExport) -> Status[Export]:
    """Starts an export. A short export is `ready` at once, and a long one is written in the background."""
    club = open_club(request.auth, slug, Power.PLAY).club
    competition = _find_competition(club, body.competition)
    return Status(201, export_jobs.start_export(request.auth, club, body.what, body.format, competition))


@router.get("/exports/{int:id}", response=responses(200, ExportOut))
def get_export(request: ApiRequest, id: int) -> Export:
    return export_jobs.open_export(request.auth, id)[1]


@router.get("/exports/{int:id}/file", response=responses(200, None), openapi_extra=_FILE_RESPONSE)
def export_file(request: ApiRequest, id: int) -> HttpResponse:
    """Gives the exported file, or answers 409 if the export is not ready yet."""
    return exports.export_response(export_jobs.open_export(request.auth, id)[1])


def _load_import(request: ApiRequest, import_id: int) -> Import:
    return import_jobs.open_import(request.auth, import_id)[1]


def _find_competition(club: Club, competition_id: int | None) -> Competition | None:
    competition = club.competitions.filter(pk=competition_id).first() if competition_id else None
    if competition_id and competition is None:
        raise Invalid(f"{club} has no competition {competition_id}.", "competition")
    return competition
