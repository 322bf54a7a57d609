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

#: Pasted rows travel as a form field, and those are held to Django's limit on a request's body.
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
        by_key = {f"season-{each.pk}" if isinstance(each, Season) else str(each.pk): each for each in competitions}
        self.fields["competition"] = forms.TypedChoiceField(
            label="For which event?",
            choices=[("", "Choose…"), *((key, str(each)) for key, each in by_key.items())],
            coerce=by_key.get,
            empty_value=None,
            required=False,
        )

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        if chosen.get("kind") != Import.Kind.FIXTURES:
            chosen["competition"] = None
        elif chosen.get("competition", 0) is None:
            self.add_error("competition" if self.competitions else "kind", "Choose an event, or make one first.")
        if not self.errors and bool(chosen["file"]) == bool(chosen["rows"].strip()):
            self.add_error(
                "file",
                "Give a file or pasted rows, but not both." if chosen["file"] else "Choose a file, or paste its rows.",
            )
        return chosen

    def content(self) -> tuple[str, bytes]:
        """Return a name for what was given, and its bytes."""
        if file := self.cleaned_data["file"]:
            limits.check_size(file.size)
            return file.name, file.read()
        return "Pasted rows", self.cleaned_data["rows"].encode(errors="replace")


class AnswersForm(forms.Form):
    """A preview's questions, and what each column is read as."""

    def __init__(self, data: QueryDict | None, job: Import, report: ImportReport) -> None:
        super().__init__(data)
        self.job, self.report = job, report
        self.questions = {f"question-{at}": question for at, question in enumerate(report.questions)}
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
    def needed(self) -> list[forms.BoundField]:
        return [self[name] for name, each in self.questions.items() if not each.answer]

    @property
    def changes(self) -> list[forms.BoundField | str]:
        """Each change in words, as a question if it may be taken in another way."""
        asked = {each.text: self[name] for name, each in self.questions.items() if each.answer and _is_a_change(each)}
        return [*asked.values(), *(text for text in self.report.changes if text not in asked)]

    @property
    def open_to_change(self) -> list[forms.BoundField]:
        return [self[name] for name, each in self.questions.items() if each.answer and not _is_a_change(each)]

    @property
    def columns(self) -> list[tuple[ReportColumn, forms.BoundField]]:
        return [(column, self[f"column-{column.index}"]) for column in self.report.columns]

    @property
    def layout(self) -> list[forms.BoundField]:
        return [self[name] for name in ("shape", "heading-row") if name in self.fields]

    def answers(self) -> dict[str, str]:
        """Return only what was changed, so that other headings or another sheet can still be matched afresh."""
        values = {name: str(self.cleaned_data[name] or "") for name in self.changed_data}
        values |= {"heading-row": "0"} if values.get("heading-row") == "" else {}
        given = {self.questions[name].key: value for name, value in values.items() if name in self.questions and value}
        given |= {name: value or UNUSED for name, value in values.items() if name.startswith("column-")}
        given |= {name: values[name] for name in ("shape", "heading-row") if values.get(name)}
        if "sheet" in given:
            return {"sheet": given["sheet"]}
        # A field that is given to one column is taken from the one that had it.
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
    widget = forms.Select if question.answer and _is_a_change(question) else forms.RadioSelect
    return forms.ChoiceField(choices=question.options, widget=widget, **options)


def _is_a_change(question: Question) -> bool:
    return question.key.startswith("change-")
