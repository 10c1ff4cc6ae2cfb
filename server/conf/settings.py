"""Evennia's settings. The launcher's options arrive in the environment."""

import os
from pathlib import Path

from evennia.settings_default import *  # noqa: F403

from server.data_folder import DataFolder
from server.options import ProcessOptions

MIDDLEHAM = ProcessOptions.inherited()
_data = DataFolder(MIDDLEHAM.serve.data)

SERVERNAME = "Middleham"
SECRET_KEY = _data.secret_key()

_sqlite = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": str(_data.database),
    # SQLITE3_PRAGMAS last only until Django reconnects, and by default give up safety in a crash.
    "OPTIONS": {"init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL"},
}
if os.environ.get("MIDDLEHAM_ROLE") == "portal":
    # The Portal stores nothing, but Evennia's imports open a connection all the same.
    DATABASES = {"default": _sqlite | {"NAME": ":memory:"}}
else:
    DATABASES = {"default": MIDDLEHAM.town.postgresql() or _sqlite}
SQLITE3_PRAGMAS = ()
# Flushing the object cache would leave the open town holding stale objects.
IDMAPPER_CACHE_MAXSIZE = None

LOG_DIR = str(_data.logs)
SERVER_LOG_FILE = str(_data.logs / "server.log")
PORTAL_LOG_FILE = str(_data.logs / "portal.log")
LOCKWARNING_LOG_FILE = str(_data.logs / "locks.log")
IN_GAME_ERRORS = False

EVENNIA_SERVER_SERVICE_CLASS = "server.game.service.GameService"
EVENNIA_PORTAL_SERVICE_CLASS = "server.portal.service.PortalService"
SERVER_SESSION_CLASS = "server.game.session.Session"
SERVER_SESSION_HANDLER_CLASS = "server.game.sessions.SessionHandler"
PORTAL_SESSION_HANDLER_CLASS = "server.portal.sessions.PortalSessions"
AMP_SERVER_PROTOCOL_CLASS = "server.link.PortalEnd"
COMMAND_PARSER = "server.game.parser.find_command"
# The stock functions let any client log in, run commands and read settings over GMCP.
INPUT_FUNC_MODULES = ["server.game.inputs"]

# The Portal adopts the launcher's sockets, and Evennia opens none of its own.
TELNET_ENABLED = False
WEBSERVER_ENABLED = False
WEBCLIENT_ENABLED = False

# None of Evennia's own site is served: no admin pages, API, logins or cookies.
DEBUG = False
ROOT_URLCONF = "web.urls"
ALLOWED_HOSTS = ["middleham"]
MIDDLEWARE = ["web.headers.safe_headers"]
# Without DEBUG, Django would only mail a page's error to its ADMINS.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"out": {"class": "logging.StreamHandler", "level": "ERROR"}},
    "loggers": {"django.request": {"handlers": ["out"], "propagate": False}},
}
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [Path(__file__).parents[2] / "web" / "templates"],
    }
]

CMDSET_UNLOGGEDIN = "commands.cmdsets.GreetingCmdSet"
CMDSET_SESSION = CMDSET_ACCOUNT = "commands.cmdsets.EmptyCmdSet"
CMDSET_CHARACTER = "commands.cmdsets.TownCmdSet"
CMDSET_FALLBACKS: dict[str, str] = {}

BASE_ACCOUNT_TYPECLASS = "typeclasses.accounts.Account"
BASE_GUEST_TYPECLASS = "typeclasses.accounts.Guest"
BASE_CHARACTER_TYPECLASS = "typeclasses.objects.Character"
BASE_OBJECT_TYPECLASS = "typeclasses.objects.Item"
BASE_ROOM_TYPECLASS = "typeclasses.objects.Room"
BASE_EXIT_TYPECLASS = "typeclasses.objects.Exit"
BASE_SCRIPT_TYPECLASS = "evennia.scripts.scripts.DefaultScript"
BASE_CHANNEL_TYPECLASS = "evennia.comms.comms.DefaultChannel"

DEFAULT_CHANNELS: list[object] = []
CHANNEL_MUDINFO = None
BROADCAST_SERVER_RESTART_MESSAGES = False

# Evennia looks for these modules in a game folder. This game has none of them.
AT_SERVER_STARTSTOP_MODULE = None
SERVER_SERVICES_PLUGIN_MODULES: list[str] = []
PORTAL_SERVICES_PLUGIN_MODULES: list[str] = []
PROTOTYPE_MODULES: list[str] = []
FILE_HELP_ENTRY_MODULES: list[str] = []
LOCK_FUNC_MODULES = ["evennia.locks.lockfuncs"]
FUNCPARSER_OUTGOING_MESSAGES_MODULES = ["evennia.utils.funcparser"]
CONNECTION_SCREEN_MODULE = "commands.greeting"
