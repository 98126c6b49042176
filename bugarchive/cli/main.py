"""The `bugarchive` command."""

import os
import signal
import sys
from io import TextIOWrapper
from pathlib import Path

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

APP = "bugarchive.cli"
EXIT_INTERRUPTED = 130
# In the order in which a newcomer meets them; any other command of ours follows.
FIRST_COMMANDS = (
    "ingest",
    "sync",
    "sync-git",
    "serve",
    "show",
    "search",
    "match",
    "compare",
    "digest",
)
# Ours prepare the data folder themselves, but SQLite makes no folder for these.
DJANGO_COMMANDS_ON_THE_DATABASE = ("migrate", "makemigrations", "showmigrations", "runserver")


def main() -> None:
    _mend_standard_streams()
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt_once)
    try:
        _run(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)


def _interrupt_once(*_: object) -> None:
    """A second Ctrl-C ends us outright: raised while a worker pool shuts down, it would hang."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    raise KeyboardInterrupt


def _mend_standard_streams() -> None:
    """A daemon may start us with some of them closed, and a locale may lack a mail's letters."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


def _run(arguments: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "bugarchive.settings"
    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(f"bugarchive: {error}")
    if arguments in ([], ["-h"], ["--help"], ["help"]):
        print(_overview())
    elif arguments in (["--version"], ["version"]):
        from importlib.metadata import version

        print(version("bugarchive"))
    elif arguments[0] in (*get_commands(), "help"):
        if arguments[0] in DJANGO_COMMANDS_ON_THE_DATABASE:
            settings.DATA_DIR.mkdir(parents=True, exist_ok=True)
        execute_from_command_line(["bugarchive", *arguments])
    else:
        sys.exit(f"bugarchive: there is no command {arguments[0]!r}; see bugarchive --help")


def our_commands() -> list[str]:
    ours = sorted(name for name, app in get_commands().items() if app == APP)
    return [
        *(n for n in FIRST_COMMANDS if n in ours),
        *(n for n in ours if n not in FIRST_COMMANDS),
    ]


def _overview() -> str:
    rows = [f"  {name:<15}{load_command_class(APP, name).help}" for name in our_commands()]
    return "\n".join(
        [
            "usage: bugarchive COMMAND [options]",
            "",
            "GCC's Bugzilla mail as a searchable archive.",
            "",
            *rows,
            "",
            "`bugarchive COMMAND --help` gives the options and an example.",
            "Django's own commands work too: `bugarchive help --commands` lists them.",
        ]
    )
