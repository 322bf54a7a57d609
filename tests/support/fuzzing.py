"""Hypothesis, set to try the same examples on every run. ALLFOURS_TEST_FUZZ=N tries N times as many, and new ones."""

import os

from django.conf import settings as django_settings
from hypothesis import HealthCheck, Phase, configuration, settings
from hypothesis import strategies as st

MORE = int(os.environ.get("ALLFOURS_TEST_FUZZ", "0"))
configuration.set_hypothesis_home_dir(django_settings.DATA_DIR / "hypothesis")

TEXT = st.text(max_size=20) | st.sampled_from(["\0", "\ud800", "\u202e", "x" * 500])
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | TEXT
JSON = st.recursive(
    SCALARS, lambda part: st.lists(part, max_size=3) | st.dictionaries(TEXT, part, max_size=3), max_leaves=5
)


def examples(count):
    """Return settings that try `count` examples. Shrinking is off, because with a database it takes minutes."""
    return settings(
        max_examples=count * (MORE or 1),
        derandomize=not MORE,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
