"""Fail if a test was skipped in every pass, unless it needs the outside data in ../shared."""

import sys
from xml.etree import ElementTree

ran: set[str] = set()
skipped: set[str] = set()
for report in sys.argv[1:]:
    for case in ElementTree.parse(report).iter("testcase"):
        skip = case.find("skipped")
        if skip is None or "../shared" not in skip.get("message", ""):
            (ran if skip is None else skipped).add(f"{case.get('classname')}::{case.get('name')}")

if never_run := skipped - ran:
    sys.exit("Skipped in every pass:\n" + "\n".join(sorted(never_run)))
