from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.html import escape

from tournaments.models import Competition, Import, Season
from tournaments.spreadsheets.reading import limits
from tournaments.spreadsheets.reading.headings import BY_KIND
from tournaments.spreadsheets.reading.report import Report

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
        """A name for what was given, and its bytes."""
        if file := self.cleaned_data["file"]:
            limits.check_size(file.size)
            return file.name, file.read()
        return "Pasted rows", self.cleaned_data["rows"].encode(errors="replace")


class AnswersForm(forms.Form):
    """A preview's questions, and what each column is read as."""

    def __init__(self, data: QueryDict | None, job: Import, report: Report) -> None:
        super().__init__(data)
        self.job, self.report = job, report
        for at, question in enumerate(report.questions):
            self.fields[f"question-{at}"] = forms.ChoiceField(
                label=question.text,
                choices=question.options,
                initial=question.answer,
                required=False,
                widget=forms.RadioSelect,
            )
        choices = [("", "Leave it out"), *((name, field.label) for name, field in BY_KIND[job.kind].items())]
        for column in report.columns:
            self.fields[f"column-{column.index}"] = forms.ChoiceField(
                label=f"{column.letter}: {column.heading}" if column.heading else f"Column {column.letter}",
                help_text=escape(", ".join(column.examples)),
                choices=choices,
                initial=column.field,
                required=False,
            )
        if report.columns:
            self.fields["heading-row"] = forms.IntegerField(
                label="The headings are in row",
                help_text="0 if there are none.",
                initial=report.heading_row,
                min_value=0,
                max_value=limits.MAX_ROWS,
            )

    @property
    def needed(self) -> list[forms.BoundField]:
        return [self[f"question-{at}"] for at, each in enumerate(self.report.questions) if not each.answer]

    @property
    def open_to_change(self) -> list[forms.BoundField]:
        return [self[f"question-{at}"] for at, each in enumerate(self.report.questions) if each.answer]

    @property
    def columns(self) -> list[forms.BoundField]:
        return [field for field in self if not field.name.startswith("question-")]

    def answers(self) -> dict[str, str]:
        """Only what was changed is kept, so that other headings or another sheet can still be matched afresh."""
        keys = {f"question-{at}": question.key for at, question in enumerate(self.report.questions)}
        given = {keys.get(name, name): str(self.cleaned_data[name]) for name in self.changed_data}
        return given if "sheet" in given else self.job.answers | given
