"""What all our commands share: a ready archive, one-line errors and plain output."""

import json
import os
import re
import sys
from argparse import SUPPRESS, RawDescriptionHelpFormatter
from textwrap import indent
from typing import Any, NoReturn

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.core.serializers.json import DjangoJSONEncoder
from django.db import DatabaseError, OperationalError

from bugarchive.archive.storage.setup import prepare_archive
from bugarchive.errors import UserError

# sysexits.h: an MTA keeps the mail and tries again.
EX_TEMPFAIL = 75
EXIT_USAGE = 2
# Mail text must not steer the terminal.
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class ArchiveCommand(BaseCommand):
    """Subclasses set `help` (one line) and `example`, and write `handle`."""

    example: str
    requires_system_checks = []

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(
            prog_name,
            subcommand,
            epilog=f"example:\n{indent(self.example, '  ')}",
            formatter_class=RawDescriptionHelpFormatter,
            **kwargs,
        )

        def refuse(message: str) -> NoReturn:
            self.fail(f"{message}; see bugarchive {subcommand} --help", EXIT_USAGE)

        # argparse would print the usage as well, and Django lets us choose no parser class.
        parser.error = refuse  # type: ignore[method-assign]
        return parser

    def add_base_argument(self, parser: CommandParser, *args: Any, **kwargs: Any) -> None:
        """Django's own options work, but stay out of the help."""
        parser.add_argument(*args, **{**kwargs, "help": SUPPRESS})

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            super().run_from_argv(argv)
            sys.stdout.flush()
        except OSError as error:
            # A reader such as `head` may have had enough. Python would complain again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if not isinstance(error, BrokenPipeError):
                self.warn(f"cannot print: {error.strerror}")
            sys.exit(1)

    def prepare(self) -> None:
        prepare_archive()

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            self.prepare()
            return super().execute(*args, **options)
        except UserError as error:
            self.fail(str(error), 1)
        except MemoryError:
            self.fail("out of memory: run this again", EX_TEMPFAIL)
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            self.fail(f"{place}{error.strerror or error}", EX_TEMPFAIL)
        except DatabaseError as error:
            name = settings.DATABASES["default"]["NAME"]
            status = EX_TEMPFAIL if isinstance(error, OperationalError) else 1
            self.fail(f"database {name}: {' '.join(str(error).split())}", status)

    def fail(self, message: str, status: int) -> NoReturn:
        if not getattr(self, "_called_from_command_line", False):
            raise CommandError(message, returncode=status)
        self.warn(message)
        sys.exit(status)

    def say(self, text: str = "") -> None:
        self.stdout.write(CONTROL_CHARACTER.sub("", text) + "\n")

    def say_json(self, value: object) -> None:
        self.stdout.write(json.dumps(value, cls=DjangoJSONEncoder))

    def warn(self, text: str) -> None:
        self.stderr.write(f"bugarchive: {CONTROL_CHARACTER.sub('', text)}")
