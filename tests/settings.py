"""The site's settings for tests, kept away from any real data.

Tests use SQLite and the in-process channel layer. ALLFOURS_TEST_DATABASE_URL and ALLFOURS_TEST_REDIS_URL switch them to
throwaway servers. The site's own environment variables are ignored.
"""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("ALLFOURS_") and "_TEST_" not in name]:
    del os.environ[name]
for name in ("DATABASE_URL", "REDIS_URL"):
    os.environ[name] = os.environ.get(f"ALLFOURS_TEST_{name}", "")
os.environ["ALLFOURS_IDLE_REVIEWS"] = "off"
os.environ["ALLFOURS_DATA_DIR"] = tempfile.mkdtemp(prefix="allfours-test-")
atexit.register(shutil.rmtree, os.environ["ALLFOURS_DATA_DIR"], ignore_errors=True)

from tests.support.site_settings import *  # noqa: E402, F403
from tests.support.site_settings import CACHES, DATA_DIR, DATABASES  # noqa: E402

CACHES["default"]["BACKEND"] = "django.core.cache.backends.locmem.LocMemCache"
# The tests' data need not survive a power cut, so neither database waits for the disk.
if os.environ["DATABASE_URL"]:
    DATABASES["default"]["OPTIONS"]["options"] = "-c synchronous_commit=off"
else:
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
    # The database is a file, so that threads share it as they do in the real server.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
