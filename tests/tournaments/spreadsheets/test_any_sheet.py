"""Fuzzes the preview: whatever a sheet holds, the preview reports what it would add, skip, ask or refuse."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.fuzzing import examples
from tests.tournaments.spreadsheets.test_layouts import CROSS_TABLES, LAYOUTS, QUESTIONS, sheet
from tournaments.models import Import
from tournaments.spreadsheets.importing import runner
from tournaments.spreadsheets.reading.fields import LABELS
from tournaments.spreadsheets.reading.report import ImportReport

SHEETS = [
    list(csv.reader(sheet(content).splitlines()))
    for content, *_ in (*LAYOUTS.values(), *QUESTIONS.values(), *CROSS_TABLES.values())
]
ODD = [
    "",
    "-1",
    "w/o",
    "bye",
    "P-P",
    "½",
    "#N/A",
    "3-1-2",
    "99999",
    "²",
    "\0",
    "Total",
    "Final",
    "A & B",
    '"',
    "x" * 300,
]
CELLS = st.sampled_from(ODD) | st.sampled_from(sorted({cell for rows in SHEETS for row in rows for cell in row}))


@st.composite
def damaged_sheets(draw):
    rows = [list(row) for row in draw(st.sampled_from(SHEETS))]
    for _ in range(draw(st.integers(0, 4))):
        row = draw(st.sampled_from(rows))
        row[draw(st.integers(0, len(row) - 1))] = draw(CELLS | st.text(max_size=8))
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


@pytest.mark.slow
@pytest.mark.parametrize("kind", LABELS)
def test_a_damaged_sheet_is_previewed_and_accounted_for(cast, kind):
    event = cast.draft(format="own-fixtures", best_of=5) if kind == "fixtures" else None
    by_hand = st.dictionaries(
        st.integers(0, 4).map("column-{}".format), st.sampled_from(list(LABELS[kind])), max_size=2
    )

    @examples(150)
    @given(damaged_sheets(), by_hand)
    def preview(content, answers):
        report = ImportReport(answers | {"date": "2025-01-14"})
        runner.preview(Import(club=cast.club, kind=kind, competition=event), content, report)
        assert report.additions or report.passed_over or report.faults or report.unanswered
        assert "\\u0000" not in json.dumps(report.as_dict())

    preview()
