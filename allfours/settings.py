"""The settings for both the embedded server and production. docs/running.md lists the environment variables."""

import ipaddress
import os
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ
from django.core.exceptions import ImproperlyConfigured

import engine
from allfours import environment, mail_url

env = environ.Env()
_package = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_assets = _package if (_package / "templates").is_dir() else _package.parent
_command = env.str(environment.COMMAND, "")
_listen_on = env.str(environment.LISTEN_ON, "")

# The site

DATA_DIR = environment.data_dir()
SECRET_KEY = env.str("ALLFOURS_SECRET_KEY", "") or environment.secret_key(DATA_DIR)
DEBUG = env.bool("ALLFOURS_DEBUG", False)
REDIS_URL = env.str("REDIS_URL", "")

SITE_URL = env.str("ALLFOURS_SITE_URL", "").rstrip("/")
_site = urlsplit(SITE_URL)
if SITE_URL and (_site.scheme not in ("http", "https") or not _site.hostname or _site.path):
    raise ImproperlyConfigured("ALLFOURS_SITE_URL: give a scheme and a host, such as https://cards.example.org")

SIGNUP = env.str("ALLFOURS_SIGNUP", "") or "open"
if SIGNUP not in ("open", "invite"):
    raise ImproperlyConfigured(f"ALLFOURS_SIGNUP: {SIGNUP!r} is neither 'open' nor 'invite'.")

try:
    PACE = float(env.str("ALLFOURS_PACE", "") or 1)
except ValueError:
    PACE = -1
if not 0 <= PACE <= 10:
    raise ImproperlyConfigured("ALLFOURS_PACE: give a number from 0 to 10; 1 is the usual pace.")

_tables = env.str("ALLFOURS_MAX_TABLES", "") or ("500" if REDIS_URL else "250")
if not (_tables.isdecimal() and len(_tables) < 10 and int(_tables)):
    raise ImproperlyConfigured("ALLFOURS_MAX_TABLES: give a whole number of tables, such as 250.")
MAX_TABLES = int(_tables)

IDLE_REVIEWS = env.bool("ALLFOURS_IDLE_REVIEWS", True)

DAILY_DEALS = 6
DAILY_GAME = env.str("ALLFOURS_DAILY_GAME", "") or "all-fours"
if DAILY_GAME not in engine.PRESETS:
    raise ImproperlyConfigured(f"ALLFOURS_DAILY_GAME: give one of {', '.join(engine.PRESETS)}.")
# Midnight in Trinidad is late at night in Britain and the eastern United States too, when few are playing.
DAILY_TIME_ZONE = env.str("ALLFOURS_DAILY_TIME_ZONE", "") or "America/Port_of_Spain"
try:
    ZoneInfo(DAILY_TIME_ZONE)
except (KeyError, OSError, ValueError):
    raise ImproperlyConfigured("ALLFOURS_DAILY_TIME_ZONE: give a time zone, such as Europe/London.") from None

LOG_LEVEL = (env.str("ALLFOURS_LOG_LEVEL", "") or "info").upper()
if LOG_LEVEL not in ("DEBUG", "INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured("ALLFOURS_LOG_LEVEL: give debug, info, warning or error.")

LIVE_PLAY = "games.live_play.LiveTables"

INSTALLED_APPS = [
    "allfours",
    "games",
    "tournaments",
    "allauth",
    "allauth.account",
    "django_htmx",
    "ninja",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    # This must come before the middleware that sets cookies, so that it can replay those cookies to a repeated request.
    "tournaments.idempotency.middleware.IdempotencyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "core.refusals.RefusalMiddleware",
]
ROOT_URLCONF = "allfours.urls"
USE_I18N = False
LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"

# Pages

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.static",
                "tournaments.templatetags.display",
                "tournaments.templatetags.form_keys",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "core.forms.Renderer"
STATICFILES_DIRS = [_assets / "static"]
# The digest is in the folder's name, not each file's, so that one ES module can import another by a relative path.
STATIC_URL = f"/static/{environment.fingerprint(_assets / 'static')}/"
NINJA_PAGINATION_MAX_LIMIT = 2000

# Security

LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS = [*LOOPBACK_HOSTS, *environment.addresses(_listen_on)]
ALLOWED_HOSTS += [*environment.host_names(_listen_on), *filter(None, [_site.hostname])]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _site.scheme == "https"
SECURE_SSL_HOST = _site.netloc or None
SECURE_REDIRECT_EXEMPT = ["^healthz$", "^readyz$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
# These checks ask for HSTS on every subdomain, and in browsers' preload lists. Either would also bind a club's other
# sites, and preloading can hardly be undone.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
try:
    _proxies = env.str("ALLFOURS_TRUSTED_PROXIES", "").replace(",", " ").split() or ["127.0.0.1", "::1"]
    TRUSTED_PROXIES = [str(ipaddress.ip_network(each, strict=False)) for each in _proxies]
except ValueError as error:
    raise ImproperlyConfigured(f"ALLFOURS_TRUSTED_PROXIES: {error}, such as 10.0.0.5 or 10.0.0.0/24.") from error
if os.environ.get(environment.DEMO):
    # Cookies ignore ports, so a demo beside a real site would otherwise sign people out of it.
    SESSION_COOKIE_NAME = "demo_sessionid"
SESSION_ENGINE = "tournaments.notices.push.sessions"
SESSION_COOKIE_AGE = 90 * 24 * 3600
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}
CACHES = {
    "default": {
        "BACKEND": "allfours.runtime.cache.RedisWithFallbackCache"
        if REDIS_URL
        else "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": REDIS_URL,
        "KEY_PREFIX": "allfours",
        # With the default of 300, a few sign-in attempts under other names would evict an account's wrong-password
        # count.
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    },
    # Shared parts of live pages. Each process has its own, so none outlives an upgrade or a restore, and none can
    # evict a rate limit's count. Nothing older than the timeout is ever shown.
    "pages": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": "pages",
        "TIMEOUT": 60,
        "OPTIONS": {"MAX_ENTRIES": 100},
    },
}

# Accounts

AUTH_USER_MODEL = "tournaments.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "overview:home"
ACCOUNT_ADAPTER = "tournaments.accounts.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "signup": "tournaments.accounts.forms.SignUpForm",
    "login": "tournaments.accounts.forms.SignInForm",
    "change_password": "tournaments.accounts.forms.ChangePasswordForm",
}
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
# An account has one optional address, which a household may share. A link's key is a row, so it survives a restore.
ACCOUNT_CHANGE_EMAIL, ACCOUNT_UNIQUE_EMAIL, ACCOUNT_EMAIL_CONFIRMATION_HMAC = True, False, False
ACCOUNT_EMAIL_CONFIRMATION_EXPIRE_DAYS = 7
ACCOUNT_EMAIL_CONFIRMATION_ANONYMOUS_REDIRECT_URL = LOGIN_REDIRECT_URL
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_PASSWORD_RESET_TOKEN_GENERATOR = "tournaments.accounts.reset_links.ResetTokens"
PASSWORD_RESET_TIMEOUT = 24 * 3600
# Otherwise a stranger could have the site send mail to any address.
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
# These limits are high because a whole hall may share one IP address.
ACCOUNT_RATE_LIMITS = {"signup": "120/m/ip", "login": "300/m/ip"}

# Mail

_mail = env.str("ALLFOURS_MAIL_URL", "")
MAIL_IS_ON = bool(_mail)
if MAIL_IS_ON:
    EMAIL_HOST, EMAIL_PORT, EMAIL_HOST_USER, EMAIL_HOST_PASSWORD, EMAIL_USE_TLS, EMAIL_USE_SSL = mail_url.parse(_mail)
    if not SITE_URL:
        raise ImproperlyConfigured("ALLFOURS_MAIL_URL: set ALLFOURS_SITE_URL too, for the links in each e-mail.")
    DEFAULT_FROM_EMAIL = env.str("ALLFOURS_MAIL_FROM", "") or f"All Fours <no-reply@{_site.hostname}>"

# Web push

#: The hosts to which a push may be sent. They serve Chrome, other Chromium builds, Firefox, Safari and Edge.
PUSH_SERVICES = [
    "fcm.googleapis.com",
    "jmt17.google.com",
    "updates.push.services.mozilla.com",
    "*.push.apple.com",
    "*.notify.windows.com",
]

# The database

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "allfours.sqlite3"}
if os.environ.get("DATABASE_URL"):
    _database = env.db_url("DATABASE_URL")
if _database.get("ENGINE") == "django.db.backends.sqlite3":
    # IMMEDIATE makes writers queue for the lock. Otherwise a transaction that reads and then writes fails at once when
    # the database is busy.
    _database["OPTIONS"] = {"transaction_mode": "IMMEDIATE", "timeout": 30}
    # With the usual cache and checkpoints, an import spends most of its time rewriting the same pages of an index.
    _pragmas = ("journal_mode=WAL", "cache_size=-16000", "wal_autocheckpoint=8000")
    _database["OPTIONS"]["init_command"] = "; ".join(f"PRAGMA {pragma}" for pragma in _pragmas)
elif _database.get("ENGINE") == "django.db.backends.postgresql":
    _database["CONN_HEALTH_CHECKS"] = True
    _database.setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
    # A connection pooler in transaction mode cannot carry a server-side cursor.
    _database["DISABLE_SERVER_SIDE_CURSORS"] = True
    # Only the statement in `games/play/sql.py` is prepared. `?prepare_threshold=none` suits an older pooler.
    _threshold = _database["OPTIONS"].get("prepare_threshold", 2)
    _database["OPTIONS"]["prepare_threshold"] = None if _threshold == "none" else _threshold
    # A prefork worker would rebuild a pool for every task, so it keeps one connection instead.
    if _command in ("serve", "web"):
        from allfours.runtime.postgresql_watchdog import WatchedConnection

        # In an outage a request is refused after `timeout`. The pool's waits between attempts to connect keep
        # doubling, so it gives up early, and the next request starts it afresh.
        _database["OPTIONS"]["pool"] = {
            "min_size": 2,
            "max_size": 20,
            "timeout": 5,
            "reconnect_timeout": 1,
            "connection_class": WatchedConnection,
        }
else:
    raise ImproperlyConfigured("DATABASE_URL: give a postgres:// or sqlite:// address.")
DATABASES = {"default": _database}

# Sockets and tasks

CHANNEL_LAYERS: dict[str, dict[str, Any]] = {"default": {"BACKEND": "core.sockets.layers.InProcessLayer"}}
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
if urlsplit(REDIS_URL).scheme == "rediss":
    # Celery would otherwise accept any certificate.
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
if REDIS_URL:
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "core.sockets.redis_layer.RedisLayer",
        # Redis pub/sub ignores the database number, so the number goes in the topic to keep two sites apart.
        "CONFIG": {"url": REDIS_URL, "topic": f"allfours{urlsplit(REDIS_URL).path}"},
    }
else:
    CELERY_BROKER_TRANSPORT = "core.broker:Transport"

#: The Celery queues, and how many threads the embedded server gives to each.
TASK_QUEUES = {"bots": 2, "results": 1, "jobs": 2, "reviews": 1}
#: After this many seconds stuck on the same tasks, a worker stops sending heartbeats for the queue.
TASK_PATIENCE_SECONDS = {"bots": 30, "results": 60, "jobs": 1800, "reviews": 1800}
SWEEP_SECONDS = 5
CELERY_IMPORTS = [
    "games.tasks",
    "games.daily.tasks",
    "games.matchmaking.tasks",
    "overview.tasks",
    *(
        f"tournaments.{subject}.tasks"
        for subject in ("hall", "leagues", "notices", "ratings", "results", "spreadsheets", "idempotency")
    ),
]
CELERY_TASK_DEFAULT_QUEUE = "results"
CELERY_TASK_ROUTES = {
    **{task: {"queue": "bots"} for task in ("games.take_turn", "games.deal", "games.hint")},
    **{task: {"queue": "reviews"} for task in ("games.review", "games.review_when_idle")},
    "daily.play_bots": {"queue": "reviews"},
    "clubs.purge": {"queue": "jobs"},
    **{
        task: {"queue": "jobs"}
        for task in ("imports.work", "exports.write", "ratings.rebuild", "ratings.discard", "notices.mail")
    },
}
CELERY_TASK_IGNORE_RESULT = True
# A request never waits for the broker. If a task cannot be queued at once, the next sweep queues it.
CELERY_TASK_PUBLISH_RETRY_POLICY = {"max_retries": 1, "interval_start": 0, "interval_step": 0}
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 5}
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_WORKER_CONSUMER = "allfours.runtime.workers:Consumer"
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_TIMER_PRECISION = 0.02
CELERY_BEAT_SCHEDULER = "allfours.runtime.workers:Scheduler"
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": SWEEP_SECONDS, "options": {"expires": 4 * SWEEP_SECONDS}}
    for task in (
        "results.sweep",
        "games.sweep",
        "matchmaking.sweep",
        "daily.sweep",
        "ratings.sweep",
        "imports.sweep",
        "leagues.sweep",
        "notices.sweep",
        "hall.sweep",
        "clubs.sweep",
        "submissions.sweep",
    )
}

# Logs

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "allfours.runtime.logs.RedactingFormatter", "role": _command or "python"}},
    "filters": {"repeats": {"()": "allfours.runtime.logs.RepeatFilter"}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["repeats"], "level": LOG_LEVEL}
    },
    # Below WARNING, the libraries log every task, query and message with its contents.
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        **{package: {"level": LOG_LEVEL} for package in ("allfours", "core", "games", "overview", "tournaments")},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "psycopg": {"level": "ERROR"},
    },
}
