"""Django's settings. What an operator may change comes from the environment: docs/operators/settings.md."""

import os
import sys
from pathlib import Path
from urllib.parse import urlsplit

import font_source_sans_pro
import font_source_serif_pro
from csp.constants import NONE, SELF

from arena import environment as env
from arena.data_folder import open_data_folder, secret_key
from tablic import viewer

DATA_FOLDER = open_data_folder(env.text("ARENA_DATA", "arena-data"))
UNSAFE_NO_SANDBOX = env.flag("ARENA_UNSAFE_NO_SANDBOX")
REDIS_URL = env.redis_url()
SIGN_UP = env.choice("ARENA_SIGN_UP", "open", "invited", "sso")
CLASS_SIZE = env.number("ARENA_CLASS_SIZE", 100, 1, 100_000)
LEASE_SECONDS = env.number("ARENA_LEASE_SECONDS", 30, 4, 3600)
KEEP_DAYS = env.number("ARENA_KEEP_DAYS", 0, 0, 36500)
MAX_TABLES = env.number("ARENA_TABLES", 100, 0, 200)
METRICS_TOKEN = env.text("ARENA_METRICS_TOKEN")
WEBHOOK_HOSTS = env.host_names("ARENA_WEBHOOK_HOSTS", wildcards=False)
WEB_PROCESSES = env.number("ARENA_WEB_PROCESSES", 2, 1, 64)
SLOTS = env.number("ARENA_SLOTS", min(len(os.sched_getaffinity(0)), 8), 1, 256)
PROCESSES_BESIDE_SLOTS = 9
"""Extra worker processes, for upkeep and for jobs that take no slot, such as Play, checks and reviews."""
WORKER_LANGUAGES = [name.lower() for name in env.words("ARENA_LANGUAGES")]
WORKER_NICENESS = env.number("ARENA_WORKER_NICENESS", 10, 0, 19)
# Off by default when the file store is in the data folder, since a cache would be no faster.
PROGRAM_CACHE_MIB = env.number("ARENA_CACHE_MIB", 1024 if env.text("ARENA_FILES") else 0, 0, 10**6)

SITE_NAME = " ".join(env.text("ARENA_SITE_NAME", "Tablić Arena").split())
SITE_LOGO = env.picture_file("ARENA_SITE_LOGO")
SITE_URL = env.site_url()
"""Like https://arena.example.edu, with no slash at the end; empty if the operator gave none."""
_HTTPS = SITE_URL.startswith("https:")
PROXIES = env.number("ARENA_PROXIES", int(_HTTPS), int(_HTTPS), 9)  # the site itself speaks no TLS

DEBUG = False
SECRET_KEY = env.text("ARENA_SECRET_KEY") or secret_key(DATA_FOLDER)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.host_names("ARENA_HOSTS")]
ALLOWED_HOSTS += filter(None, [urlsplit(SITE_URL).hostname])
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = SECURE_SSL_REDIRECT = _HTTPS
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if PROXIES else None
SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)$"]  # probes come from behind the proxy
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if _HTTPS else 0
# These ask for HSTS with subdomains and preloading, which would bind hosts that are not the site's.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Should users' text ever slip into a page as markup, it still can't run or call out.
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "form-action": [SELF],
        **{name: [NONE] for name in ("object-src", "base-uri", "frame-ancestors")},
    }
}

CORS_URLS_REGEX = r"^/api/v1/"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_METHODS = ["GET", "HEAD", "OPTIONS"]
CORS_ALLOW_HEADERS = ["accept", "accept-language", "content-type"]
CORS_EXPOSE_HEADERS = ["retry-after"]

_MAIL_SERVER = env.mail_server()
globals().update(_MAIL_SERVER)
SENDS_EMAIL = bool(_MAIL_SERVER)

_IDENTITY_PROVIDERS = env.identity_providers()
SSO_NAME = _IDENTITY_PROVIDERS[0]["name"] if _IDENTITY_PROVIDERS else ""
if SIGN_UP == "sso":
    env.required("ARENA_OIDC_URL", "ARENA_SIGN_UP=sso")

_PACKAGE = Path(__file__).parent
MANUAL_FOLDER = (
    _PACKAGE / "learn/docs" if (_PACKAGE / "learn/docs").is_dir() else _PACKAGE.parents[1] / "docs"
)
"""The docs: inside the package in a wheel, or at the top of a checkout."""

ROOT_URLCONF = "arena.urls"
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("sr-latn", "Srpski"), ("sr", "Српски")]
FORMAT_MODULE_PATH = "arena.translation.formats"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    # From the lowest floor up, which is the order in which hooks give what the apps declare.
    "arena.web",
    "arena.translation",
    "arena.storage",
    "arena.jobs",
    "arena.accounts",
    "arena.leagues",
    "arena.bots",
    "arena.matches",
    "arena.ladder",
    "arena.replays",
    "arena.roster",
    "arena.similarity",
    "arena.contests",
    "arena.series",
    "arena.tournaments",
    "arena.workbench",
    "arena.editor",
    "arena.learn",
    "arena.play",
    "arena.evenings",
    "arena.stage",
    "arena.webhooks",
    "arena.grades",
    "arena.lti",
    "arena.rehearsals",
    "arena.pages",
    "arena.privacy",
    "arena.operations",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    *(["allauth.socialaccount.providers.openid_connect"] if SSO_NAME else []),
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_ace",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "arena.operations.metrics.time_requests",
    "arena.web.middleware.see_through_proxies",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "arena.web.middleware.PublicReads",
    "arena.web.middleware.ContentSecurityPolicy",
    "arena.web.middleware.refuse_huge_requests",
    "arena.web.repeated_forms.ActOnce",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "arena.translation.readers.use_the_readers_language",
    "arena.web.live.vary_on_polls",
    "arena.web.zones.use_the_readers_zone",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "arena.accounts.sessions.end_lapsed_sign_ins",
    "arena.rehearsals.viewing.view_as_a_sample",
    "arena.accounts.sessions.keep_pages_to_their_account",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "arena.operations.middleware.OutageAs503",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "arena.pages.context.site",
            ]
        },
    }
]

DATABASES = {"default": env.database(DATA_FOLDER)}
CACHES = {
    # In the database, so that every web process counts failed logins together.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},  # or a flood of other names would push a locked one out
    },
    # In each process, so that reading the API writes nothing.
    "requests": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 5000},
    },
    # For the {% cache %} tag. A fragment's key holds all that it shows, so none is ever out of date.
    "template_fragments": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": "fragments",
        "OPTIONS": {"MAX_ENTRIES": 2000},
    },
    # The live parts of pages, which many readers ask for at once.
    "parts": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": "parts",
        "OPTIONS": {"MAX_ENTRIES": 120},
    },
}
STORAGES = {
    "default": env.file_store(DATA_FOLDER),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_URL = "/static/"
FONT_FOLDERS = {"sans": font_source_sans_pro.font_directory, "serif": font_source_serif_pro.font_directory}
STATICFILES_DIRS = [viewer.STATIC, *FONT_FOLDERS.items()]
WHITENOISE_USE_FINDERS = True  # serves from the installed packages, so there is nothing to collect
FILE_UPLOAD_HANDLERS = ["arena.bots.upload_handler.BoundedUploadHandler"]
DATA_UPLOAD_MAX_NUMBER_FILES = 1
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000  # a tournament's form sends each ticked bot, and each that was ticked
FORM_RENDERER = "arena.web.forms.FormRenderer"

BROKER_FOLDER, MAIL_QUEUE = DATA_FOLDER / "broker", "arena-mail"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, object]
if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 0}
else:
    BROKER_FOLDER.mkdir(exist_ok=True)
    CELERY_BROKER_URL, CELERY_BROKER_TRANSPORT = "filesystem://localhost", "arena.jobs.file_broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(BROKER_FOLDER),
        "data_folder_out": str(BROKER_FOLDER),
        "control_folder": str(DATA_FOLDER / "broker-control"),
    }
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_DEFAULT_QUEUE = "arena"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_DB_REUSE_MAX = 1000
CELERY_WORKER_AUTOSCALER = "arena.jobs.celery_parts:Autoscaler"
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_WORKER_CONCURRENCY = SLOTS + PROCESSES_BESIDE_SLOTS
CELERY_WORKER_ENABLE_REMOTE_CONTROL = bool(REDIS_URL)
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 0  # the dispatcher sends no more than there is room for
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 60
CELERY_BEAT_SCHEDULER = "arena.operations.scheduler:Scheduler"
CELERY_BEAT_SCHEDULE = {
    task: {"task": f"arena.{task}", "schedule": seconds, "options": {"queue": queue, "expires": 10}}
    for task, seconds, queue in [
        ("tick", 2, "arena"),
        ("upkeep", 60, "arena"),
        ("send_mail", 5, MAIL_QUEUE),
    ]
}

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "django.contrib.auth.backends.ModelBackend",  # finds a name in any case and script
    "allauth.account.auth_backends.AuthenticationBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "my-bots"
ACCOUNT_SIGNUP_REDIRECT_URL = "upload"
ACCOUNT_ADAPTER = "arena.operations.adapters.AccountAdapter"
ACCOUNT_FORMS = {"reset_password": "arena.accounts.forms.ResetPasswordForm"}
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_SIGNUP_FIELDS = ["username*", *(["email"] if SENDS_EMAIL else []), "password1*", "password2*"]
ACCOUNT_USERNAME_BLACKLIST = ["house"]
ACCOUNT_EMAIL_VERIFICATION = "optional" if SENDS_EMAIL else "none"
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = f"{SITE_NAME}: "
ACCOUNT_EMAIL_CONFIRMATION_AUTHENTICATED_REDIRECT_URL = "account"
# The limits that are off here are in accounts/limits.py and accounts/password_guesses.py.
ACCOUNT_RATE_LIMITS = {
    "signup": None,
    "login": None,
    "login_failed": None,
    "manage_email": "10/h/user",
}
SOCIALACCOUNT_ADAPTER = "arena.operations.adapters.SingleSignOnAdapter"
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": _IDENTITY_PROVIDERS}}
SOCIALACCOUNT_AUTO_SIGNUP = False  # a name is public, so its owner chooses it

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "arena.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_PAGINATION_CLASS": "arena.web.paging.Pagination",
    "DEFAULT_PARSER_CLASSES": [
        "arena.web.parsers.BoundedJSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["arena.web.ignored_fields.IgnoredFieldsRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_THROTTLE_CLASSES": ["arena.web.throttle.Throttle"],
    "EXCEPTION_HANDLER": "arena.web.api.handle_exception",
    "NUM_PROXIES": 0,
}
SPECTACULAR_SETTINGS = {
    "TITLE": SITE_NAME,
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "WebhookFormat": "arena.webhooks.models.Webhook.Format",
        "FormatEnum": "arena.tournaments.models.format_choices",
        "JobStatus": "arena.jobs.models.Job.Status",
        "VersionStatus": "arena.bots.models.Version.Status",
    },
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": False, "defaultModelsExpandDepth": 0, "validatorUrl": None},
}

_LOG_FORMATS = ("plain", "json") if sys.stderr.isatty() else ("json", "plain")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"job": {"()": "arena.jobs.logs.JobFields"}},
    "formatters": {
        "plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"},
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "fmt": ["levelname", "name", "process", "message"],
            "rename_fields": {"levelname": "level", "name": "logger", "exc_info": "traceback"},
            "timestamp": "time",
        },
    },
    "handlers": {
        "console": {
            "class": "logging.StreamHandler",
            "filters": ["job"],
            "formatter": env.choice("ARENA_LOG_FORMAT", *_LOG_FORMATS),
        }
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "arena": {"level": env.choice("ARENA_LOG_LEVEL", "warning", "info", "error").upper()},
        "urllib3": {"level": "ERROR"},  # its warnings quote a webhook's address, and the reply
        "requests_hardened": {"level": "ERROR"},  # and these its whole host
        "django": {"handlers": [], "level": "ERROR"},
    },
}
