"""The keys under which a person answers questions about a file."""

import re
from collections.abc import Mapping

from core.errors import Invalid

#: The answer that lets an import go ahead without its bad rows.
SKIP_BAD_ROWS = {"bad-rows": "skip"}

#: These describe a club's way of keeping its sheet, so they hold for its next file with the same headings.
_LASTING = r"column-\d{1,3}|dates|blank-dates|figures|first-figure|partners|commas|marks|twice"
_OF_ONE_FILE = (
    r"sheet|shape|headed|heading-row|bad-rows|date|year|swapped|scores|score-order|side-a|again|division|moved|clashes"
    r"|second-matches|(who|like|title|change|absent)-.*"
)
#: The values of those that are not answers to a question with options.
_VALUES = {"shape": "list|cross-table", "bad-rows": "skip", "heading-row": "[0-9]{1,6}", "dates": "dmy|mdy"}


def reusable_answers(answers: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in answers.items() if re.fullmatch(_LASTING, key)}


def check_answers(answers: Mapping[str, str]) -> None:
    """Refuse an answer that no file could need, since it is most likely misspelt."""
    for key, value in answers.items():
        if not (re.fullmatch(f"{_LASTING}|{_OF_ONE_FILE}", key) and f"{key}{value}".isprintable()):
            raise Invalid(f"No question has the key {key[:60]!r}.", "answers")
        if not re.fullmatch(_VALUES.get(key, ".*"), value):
            raise Invalid(f"{value[:60]!r} is not an answer for {key}, which takes {_VALUES[key]}.", "answers")
