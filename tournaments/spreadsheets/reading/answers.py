"""Lists the keys under which an organiser can answer questions about a file."""

import re
from collections.abc import Mapping

from core.errors import Invalid

#: The answer that lets an import go ahead without its bad rows.
SKIP_BAD_ROWS = {"bad-rows": "skip"}

#: These answers describe how a club lays out its sheet, so they are reused for its next file with the same headings.
_REUSABLE_KEYS = r"column-\d{1,3}|dates|blank-dates|figures|first-figure|partners|commas|marks|twice|phones-\d\d?"
_ONE_FILE_KEYS = (
    r"sheet|shape|headed|heading-row|bad-rows|date|year|swapped|scores|score-order|side-a|again|division|moved|clashes"
    r"|second-matches|no-target|nil-all|minus|(who|like|title|change|absent)-.*"
)
#: These patterns check the answers that are not checked against a question's options.
_VALUES = {"shape": "list|cross-table", "bad-rows": "skip", "heading-row": "[0-9]{1,6}", "dates": "dmy|mdy"}


def reusable_answers(answers: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in answers.items() if re.fullmatch(_REUSABLE_KEYS, key)}


def check_answers(answers: Mapping[str, str]) -> None:
    """Refuse an answer with an unknown key or an impossible value, since it is most likely misspelt."""
    for key, value in answers.items():
        if not (re.fullmatch(f"{_REUSABLE_KEYS}|{_ONE_FILE_KEYS}", key) and f"{key}{value}".isprintable()):
            raise Invalid(f"No question has the key {key[:60]!r}.", "answers")
        if not re.fullmatch(_VALUES.get(key, ".*"), value):
            raise Invalid(f"{value[:60]!r} is not an answer for {key}, which takes {_VALUES[key]}.", "answers")
