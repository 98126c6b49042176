"""Django settings, all taken from the environment. docs/commands.md lists them."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy

from bugarchive.secret import secret_key

env = environ.Env()
_package = Path(__file__).resolve().parent
# The wheel carries templates/ and static/ inside the package; a checkout has them at the top.
_assets = _package if (_package / "templates").is_dir() else _package.parent

_data = env.str("BUGARCHIVE_DATA", "") or platformdirs.user_data_dir("bugarchive")
DATA_DIR = Path(_data).expanduser().resolve()

SEARCH_ENGINE = env.str("BUGARCHIVE_SEARCH", "").strip().lower() or "tantivy"
if SEARCH_ENGINE not in ("tantivy", "whoosh"):
    raise ImproperlyConfigured(f"BUGARCHIVE_SEARCH is {SEARCH_ENGINE!r}: use tantivy or whoosh")

PUBLIC_URL = env.str("BUGARCHIVE_URL", "").strip().rstrip("/")
_public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (_public.scheme not in ("http", "https") or not _public.hostname or _public.path):
    raise ImproperlyConfigured("BUGARCHIVE_URL must look like https://bugs.example.org")

EMAIL_URL = env.str("EMAIL_URL", "")
DEFAULT_FROM_EMAIL = env.str("BUGARCHIVE_FROM", "")
_subscribe = env.str("BUGARCHIVE_SUBSCRIBE", "").strip().lower() or "off"
if _subscribe not in ("on", "1", "true", "yes", "off", "0", "false", "no"):
    raise ImproperlyConfigured(f"BUGARCHIVE_SUBSCRIBE is {_subscribe!r}: use on or off")
SUBSCRIBE_ON_SITE = _subscribe in ("on", "1", "true", "yes")
if SUBSCRIBE_ON_SITE and not (EMAIL_URL and DEFAULT_FROM_EMAIL and PUBLIC_URL):
    raise ImproperlyConfigured(
        "BUGARCHIVE_SUBSCRIBE needs EMAIL_URL, BUGARCHIVE_FROM and BUGARCHIVE_URL"
    )

_database: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / "archive.sqlite3",
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
        "cached_statements": 1000,  # Each length of an IN list is a statement of its own.
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32000; PRAGMA journal_size_limit=160000000"
        ),
    },
}
if _database_url := env.str("DATABASE_URL", ""):
    if urlsplit(_database_url).scheme not in ("postgres", "postgresql"):
        raise ImproperlyConfigured("DATABASE_URL must look like postgresql://user@host/database")
    _database = env.db_url_config(_database_url)
    # A host that has gone silent would otherwise hold each request for two minutes.
    _database["OPTIONS"] = {"connect_timeout": 10, **_database.get("OPTIONS", {})}
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

_in_memory = "django.core.cache.backends.locmem.LocMemCache"
CACHES = {
    "default": {"BACKEND": _in_memory},
    "pages": {"BACKEND": _in_memory, "LOCATION": "pages", "TIMEOUT": 60},
}

DEBUG = False
SECRET_KEY = lazy(secret_key, str)(DATA_DIR)
TIME_ZONE = "UTC"
USE_TZ = True
USE_I18N = False

INSTALLED_APPS = ["bugarchive.archive", "bugarchive.reports", "bugarchive.web", "bugarchive.cli"]
ROOT_URLCONF = "bugarchive.web.urls"
APPEND_SLASH = False  # SlashMiddleware has tried both spellings.
MIDDLEWARE = [
    "bugarchive.web.monitoring.TimingMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "bugarchive.web.compressing.QuickGZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.http.ConditionalGetMiddleware",
    "bugarchive.web.slashes.SlashMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "bugarchive.web.middleware.PageMiddleware",
]
TEMPLATE_DIR = _assets / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [TEMPLATE_DIR],
        "OPTIONS": {
            "environment": "bugarchive.web.jinja.environment",
            "context_processors": ["bugarchive.web.context.site"],
        },
    }
]
# Each view that reads a request's body has its own limit.
DATA_UPLOAD_MAX_MEMORY_SIZE = None
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
STATIC_URL = "/static/"
STATIC_ROOT = _assets / "static"
WHITENOISE_MAX_AGE = 3600

ALLOWED_HOSTS = [_public.hostname, "localhost", "127.0.0.1", "[::1]"] if PUBLIC_URL else ["*"]
if _public.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = _public.netloc
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|metrics)/?$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
CSRF_COOKIE_HTTPONLY = True
CSRF_COOKIE_AGE = None
SILENCED_SYSTEM_CHECKS = [
    "security.W003",  # Only the forms for subscriptions write, and they check CSRF tokens.
    "security.W005",  # HSTS for subdomains, and preloading, are for the domain's owner to choose.
    "security.W021",
]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "loggers": {
        "django": {"handlers": ["stderr"], "level": "ERROR"},
        "bugarchive": {"handlers": ["stderr"], "level": "WARNING"},
    },
}
