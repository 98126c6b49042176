"""Failures that are all but always a mistake in the code or its build, and not a bug of GCC."""

import re

from bugarchive.gcc.failures.failure import BuildFailure

# Each is searched in a failure's wording and notes, and comes with what to tell the user.
MISTAKES = tuple(
    (re.compile(pattern), explanation)
    for pattern, explanation in (
        (
            r"^expected (?:'.', )*(?:'.' or )?';'(?:, .*)? (?:before|after|at end)"
            r"|^missing .;.$",
            "A semicolon is missing, or something just before this place is misspelt.",
        ),
        (
            r"did you forget to .#include|include .<[\w./]+>. or provide|is probably fixable by",
            "An #include is missing. Newer releases of GCC include fewer headers by the way.",
        ),
        (
            r"No such file or directory|^cannot find -l|^unable to find library|^library not found",
            "A file or a library is missing: install it, or correct the search path.",
        ),
        (
            r"^\* undeclared|^implicit declaration of function|^label \* used but not defined",
            "Nothing declares this name. Since GCC 14 that is an error for functions too.",
        ),
        (
            r"^undefined (?:reference to|symbol:) '?main\b",
            "The program has no main(): an object file is missing, or -c or -shared is.",
        ),
        (
            r"^unrecognized command.line option",
            "This compiler does not have that option.",
        ),
        (
            r"^#(?:error|warning)\b",
            "The code itself asks for this message.",
        ),
        (
            r"^stray \* in program|^missing terminating|^unterminated |^expected .* end of input",
            "The source is cut short, or has a stray character or an unclosed bracket or quote.",
        ),
        (
            r"No space left on device|Permission denied|Disk quota exceeded",
            "A file could not be read or written.",
        ),
    )
)


def plain_mistake(failure: BuildFailure) -> str | None:
    """What is wrong, in a sentence, where no list of bugs would help."""
    text = "\n".join((failure.wording, *failure.notes))
    return next((explanation for sign, explanation in MISTAKES if sign.search(text)), None)
