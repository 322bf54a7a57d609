"""The site's settings, kept away from any real data.

Tests use SQLite and the in-process layer. ALLFOURS_TEST_DATABASE_URL and ALLFOURS_TEST_REDIS_URL
switch them to throwaway servers; the site's own variables are ignored.
"""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("ALLFOURS_") and "_TEST_" not in name]:
    del os.environ[name]
for name in ("DATABASE_URL", "REDIS_URL"):
    os.environ[name] = os.environ.get(f"ALLFOURS_TEST_{name}", "")
os.environ["ALLFOURS_DATA_DIR"] = tempfile.mkdtemp(prefix="allfours-test-")
atexit.register(shutil.rmtree, os.environ["ALLFOURS_DATA_DIR"], ignore_errors=True)

from allfours.settings import *  # noqa: E402, F403
from allfours.settings import CACHES, DATA_DIR, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
CACHES["default"]["BACKEND"] = "django.core.cache.backends.locmem.LocMemCache"
if not os.environ["DATABASE_URL"]:
    # A file, so that threads share it as they do in the real server. Nothing in it needs to survive.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
