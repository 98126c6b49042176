"""Wrap C and C++ files as Bugzilla does, unwrap them, and count those whose tokens survive.

python -m benchmarks.unwrapping /usr/include gcc/testsuite/g++.dg
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from bugarchive.gcc.blocks import Kind, rejoin, split_blocks
from tests.gcc.blocks.wrapping import wrap

SUFFIXES = {".c", ".cc", ".C", ".cpp", ".h", ".hpp", ".tcc"}
LONGEST_COMMENT = 65_535  # Bugzilla takes no more.
# Written apart from the product's reader of C, so that the two share no mistake.
TOKEN = re.compile(
    r"""
      (?P<comment> //[^\n]* | /\*.*?\*/ ) | (?P<newline> \n )
    | (?:u8|[uUL])?R"(?P<mark>[^\s(]*)\(.*?\)(?P=mark)"
    | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' | \d[\w.']* | \w+ | \S
    """,
    re.VERBOSE | re.DOTALL,
)


def tokens_of(source: str) -> list[str]:
    """What the preprocessor sees. Only a directive's line end is a token."""
    tokens: list[str] = []
    is_line_start, is_directive = True, False
    for token in TOKEN.finditer(re.sub(r"\\ *\n", "", source) + "\n"):
        if token["newline"]:
            tokens += ["\n"] * is_directive
            is_line_start, is_directive = True, False
        elif not token["comment"]:
            is_directive |= is_line_start and token[0] == "#"
            is_line_start = False
            tokens.append(token[0])
    return tokens


def sources_in(folder: Path) -> Iterator[tuple[Path, str, str]]:
    """Each file that Bugzilla would wrap: as typed but for its tabs, and as mailed."""
    for path in sorted(folder.rglob("*")):
        if path.suffix in SUFFIXES and path.is_file() and path.stat().st_size <= LONGEST_COMMENT:
            typed = path.read_text("utf-8", "replace").expandtabs().strip("\n").rstrip()
            if (mailed := wrap(typed)) != typed:
                yield path, typed, mailed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--list", action="store_true", help="name the files that differ")
    options = parser.parse_args()
    for folder in options.folders:
        seen: Counter[str] = Counter()
        for path, typed, mailed in sources_in(folder):
            expected = tokens_of(typed)
            is_restored = tokens_of(rejoin(Kind.CODE, mailed)) == expected
            seen["right as mailed"] += tokens_of(mailed) == expected
            seen["right after rejoining"] += is_restored
            seen["one block"] += [kind for kind, *_ in split_blocks(mailed)] == [Kind.CODE]
            seen["files"] += 1
            if options.list and not is_restored:
                print(path)
        files = seen.pop("files", 0)
        shares = (f"{name} {count:,} ({count / files:.1%})" for name, count in seen.items())
        print(f"{folder}: {files:,} files", *shares, sep=", ")


if __name__ == "__main__":
    main()
