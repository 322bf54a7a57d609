from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict

from tournaments.models import Competition, Import, Season
from tournaments.spreadsheets.reading import limits
from tournaments.spreadsheets.reading.columns.assignment import UNUSED
from tournaments.spreadsheets.reading.fields import GROUPS, ONE_GAME
from tournaments.spreadsheets.reading.report import ImportReport, Question, ReportColumn
from tournaments.spreadsheets.reading.table_reader import SHAPES

#: Pasted rows are sent as a form field, so they must fit within Django's limit on a request's body.
MAX_PASTED_BYTES = 2 * limits.MEGABYTE


class UploadForm(forms.Form):
    kind = forms.ChoiceField(label="What is in it?", choices=Import.Kind.choices, widget=forms.RadioSelect)
    file = forms.FileField(
        label="A file",
        help_text=f"Excel, LibreOffice or CSV, up to {limits.MAX_BYTES // limits.MEGABYTE} MB.",
        required=False,
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xlsm,.xls,.ods", "data-most": limits.MAX_BYTES}),
    )
    rows = forms.CharField(
        label="Or paste the rows",
        help_text="Copy them from the spreadsheet, with their headings.",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 4, "wrap": "off", "spellcheck": "false", "data-most": MAX_PASTED_BYTES}),
    )

    def __init__(self, *args: Any, competitions: Sequence[Competition | Season], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.competitions = competitions
        by_key = {f"season-{event.pk}" if isinstance(event, Season) else str(event.pk): event for event in competitions}
        self.fields["competition"] = forms.TypedChoiceField(
            label="For which event?",
            choices=[("", "Choose…"), *((key, str(event)) for key, event in by_key.items())],
            coerce=by_key.get,
            empty_value=None,
            required=False,
        )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("kind") != Import.Kind.FIXTURES:
            data["competition"] = None
        elif data.get("competition", 0) is None:
            self.add_error("competition" if self.competitions else "kind", "Choose an event, or make one first.")
        if not self.errors and bool(data["file"]) == bool(data["rows"].strip()):
            both = "Give a file or pasted rows, but not both."
            self.add_error("file", both if data["file"] else "Choose a file, or paste its rows.")
        return data

    def content(self) -> tuple[str, bytes]:
        """Return the name and the bytes of the uploaded file or the pasted rows."""
        if file := self.cleaned_data["file"]:
            limits.check_size(file.size)
            return file.name, file.read()
        return "Pasted rows", self.cleaned_data["rows"].encode(errors="replace")


class AnswersForm(forms.Form):
    """The form on an import's preview. It asks the report's questions, and which field each column holds."""

    def __init__(self, data: QueryDict | None, job: Import, report: ImportReport) -> None:
        super().__init__(data)
        self.job, self.report = job, report
        self.questions = {f"question-{index}": question for index, question in enumerate(report.questions)}
        self.fields |= {name: _field_for(question) for name, question in self.questions.items()}
        choices = [("", "Leave it out"), *((title, list(labels.items())) for title, labels in GROUPS[job.kind].items())]
        for column in report.columns:
            label = f"{column.letter}: {column.heading}" if column.heading else f"Column {column.letter}"
            field = forms.ChoiceField(label=label, choices=choices, initial=column.field, required=False)
            self.fields[f"column-{column.index}"] = field
        if report.shape == "list":
            self.fields["heading-row"] = forms.IntegerField(
                label="The headings are in row",
                help_text="0 if there are none.",
                initial=report.heading_row,
                min_value=0,
                max_value=limits.MAX_ROWS,
            )
        if job.kind != Import.Kind.MEMBERS:
            shape = job.answers.get("shape", report.shape)
            self.fields["shape"] = forms.ChoiceField(
                label="The table is", choices=SHAPES, initial=shape, required=False
            )

    @property
    def unanswered(self) -> list[forms.BoundField]:
        return [self[name] for name, question in self.questions.items() if not question.answer]

    @property
    def changes(self) -> list[forms.BoundField | str]:
        """Return each change to the club's data: as a form field if it can be declined, and otherwise as a sentence."""
        fields = {asked.text: self[name] for name, asked in self.questions.items() if _is_answered_change(asked)}
        return [*fields.values(), *(text for text in self.report.changes if text not in fields)]

    @property
    def answered(self) -> list[forms.BoundField]:
        return [self[name] for name, asked in self.questions.items() if asked.answer and not _is_answered_change(asked)]

    @property
    def columns(self) -> list[tuple[ReportColumn, forms.BoundField]]:
        return [(column, self[f"column-{column.index}"]) for column in self.report.columns]

    @property
    def layout(self) -> list[forms.BoundField]:
        return [self[name] for name in ("shape", "heading-row") if name in self.fields]

    def answers(self) -> dict[str, str]:
        """Return the import's stored answers, updated with the form fields that the organiser changed.

        An unchanged field is not stored as an answer, so its value is detected again when the file is next read.
        Choosing another sheet discards all the other answers.
        """
        values = {name: str(self.cleaned_data[name] or "") for name in self.changed_data}
        values |= {"heading-row": "0"} if values.get("heading-row") == "" else {}
        given = {self.questions[name].key: value for name, value in values.items() if name in self.questions and value}
        given |= {name: value or UNUSED for name, value in values.items() if name.startswith("column-")}
        given |= {name: values[name] for name in ("shape", "heading-row") if values.get(name)}
        if "sheet" in given:
            return {"sheet": given["sheet"]}
        # If the organiser now says that column C is the date, drop an earlier answer that column B is the date.
        chosen = {value for key, value in given.items() if key.startswith("column-")} - {UNUSED, ONE_GAME}
        return {key: value for key, value in self.job.answers.items() if value not in chosen} | given

    def has_changed(self) -> bool:
        return any(name != "shape" or self.cleaned_data[name] for name in self.changed_data)


class ExportForm(forms.Form):
    what = forms.ChoiceField(label="What to export", widget=forms.RadioSelect, initial="results")
    ending = forms.ChoiceField(
        label="Format", choices=[("xlsx", "Excel"), ("csv", "CSV")], widget=forms.RadioSelect, initial="xlsx"
    )

    def __init__(self, *args: Any, organiser: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [("results", "Results"), *[("members", "Members")] * organiser]
        self.fields["what"].choices = choices  # type: ignore[attr-defined]


def _field_for(question: Question) -> forms.Field:
    options: dict[str, Any] = {"label": question.text, "initial": question.answer, "required": False}
    if question.typed:
        widgets = {"date": forms.DateInput({"type": "date"}), "year": forms.NumberInput({"min": 1900, "max": 2199})}
        return forms.CharField(max_length=200, widget=widgets.get(question.typed), **options)
    widget = forms.Select if _is_answered_change(question) else forms.RadioSelect
    return forms.ChoiceField(choices=question.options, widget=widget, **options)


def _is_answered_change(question: Question) -> bool:
    return bool(question.answer) and question.key.startswith("change-")
