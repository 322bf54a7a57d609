"""Fail if a test was skipped in every pass, unless it needs the outside data in ../shared."""

import sys
from xml.etree import ElementTree


def skipped(report: str) -> set[str]:
    return {
        f"{case.get('classname')}::{case.get('name')}"
        for case in ElementTree.parse(report).iter("testcase")
        if (skip := case.find("skipped")) is not None and "../shared" not in skip.get("message", "")
    }


if never_run := set.intersection(*map(skipped, sys.argv[1:])):
    sys.exit("Skipped in every pass:\n" + "\n".join(sorted(never_run)))
