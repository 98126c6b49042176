"""Read the refs and commits of GCC's git repository, from a user's clone or a mirror of our own.

Only refs and commit objects are ever asked for. So a partial clone is never made to fetch, and
nothing is written to a clone.
"""

import hashlib
import re
import shutil
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import urlsplit

from bugarchive.errors import UserError

from . import git, mirror
from .following import Status

MASTER = "master"
PROTOCOLS = ("https", "http", "git", "file")
LONGEST_ADDRESS = 1000
# Bugzilla's limit for a comment. The few longer messages are the ChangeLogs of a whole branch.
LONGEST_MESSAGE = 65_000
# A message's end is kept too, because trailers stand there.
KEPT_OF_THE_END = 2000
LAST_SECOND = 2**33
# So few hashes fit into any pipe, and git cannot block us while we write them.
HASHES_A_REQUEST = 200

_READ_ONLY = (
    "--no-replace-objects",
    # By default git maps whole packs, and GCC's are gigabytes.
    *("-c", "core.packedGitWindowSize=8m", "-c", "core.packedGitLimit=32m"),
    *("-c", "core.deltaBaseCacheLimit=16m"),
)
_REFSPECS = tuple(
    f"+refs/{refs}:refs/{refs}"
    for refs in ("heads/master", "heads/releases/*", "tags/releases/*", "tags/basepoints/*")
)
_BRANCH = re.compile(
    r"""(?P<home> refs/heads | refs/remotes/[^/]+ )
        / (?: (?P<trunk>master|trunk) | releases/gcc-(?P<series>[2-4]\.\d\d?|[5-9]|[1-9]\d) )
        # refs/remotes/origin/releases/gcc-14""",
    re.VERBOSE,
)
_BASEPOINT = re.compile(r"refs/tags/basepoints/gcc-(\d\d?)")
_RELEASE = re.compile(r"refs/tags/releases/gcc-(\d\d?\.\d\d?(?:\.\d\d?)?)")
# "Ada Quill <ada@example.org> 1700000000 +0100"
_SIGNATURE = re.compile(r"([^<]*)(?:<([^>]*)>)?\s*(\d{0,12})")
_SCP_ADDRESS = re.compile(r"(?:[\w.-]+@)?[\w-]+(?:\.[\w-]+)+:")


@dataclass(frozen=True, slots=True)
class Refs:
    """The commits that the refs of interest point at.

    `branches` are by series, `basepoints` by major version and `releases` as tagged: "13.2.0".
    """

    master: str | None
    branches: Mapping[str, str]
    basepoints: Mapping[int, str]
    releases: Mapping[str, str]


class CommitObject(NamedTuple):
    """A commit as git stores it. Its two times are seconds since 1970."""

    hash: str
    author_name: str
    author_address: str
    authored: int
    committed: int
    message: str


class Clone:
    """A git repository on this machine, which is only read."""

    def __init__(self, folder: Path) -> None:
        self._git_dir = folder / ".git" if (folder / ".git").exists() else folder
        if not folder.exists():
            raise UserError(f"{folder} does not exist: give a clone of GCC, or its address")
        try:
            is_shallow = self._run("rev-parse", "--is-shallow-repository") == "true"
        except git.GitError as error:
            raise UserError(f"{folder} is not the top folder of a git clone ({error})") from None
        if is_shallow:
            raise UserError(
                f"{folder} is a shallow clone, in which commits cannot be counted: "
                "run `git fetch --unshallow --tags` there"
            )

    def refs(self) -> Refs:
        """As GCC's own scripts do, this prefers a remote's branches to the user's local ones."""
        listed = self._run(
            "for-each-ref",
            "--format=%(refname) %(objectname) %(*objectname)",
            *("refs/heads", "refs/remotes", "refs/tags/basepoints", "refs/tags/releases"),
        )
        tips = {words[0]: words[-1] for line in listed.splitlines() if (words := line.split())}
        homes: dict[str, dict[str, str]] = {}
        for ref, tip in tips.items():
            if found := _BRANCH.fullmatch(ref):
                homes.setdefault(found["home"], {}).setdefault(found["series"] or MASTER, tip)
        branches = self._fullest(homes)
        return Refs(
            master=branches.pop(MASTER, None),
            branches=branches,
            basepoints={int(m[1]): tips[m[0]] for m in map(_BASEPOINT.fullmatch, tips) if m},
            releases={m[1]: tips[m[0]] for m in map(_RELEASE.fullmatch, tips) if m},
        )

    def first_parents(self, tip: str) -> Generator[list[str], None, None]:
        """Each commit from `tip` back to the root, as its hash and then its parents' hashes."""
        with self._running("rev-list", "--first-parent", "--parents", tip, "--") as pipes:
            for line in pipes.stdout:
                yield line.decode().split()

    def count(self, start: str, end: str) -> int:
        """The number of commits in `start..end`."""
        return int(self._run("rev-list", "--count", f"{start}..{end}", "--"))

    def commits(self, hashes: Iterable[str]) -> Iterator[CommitObject]:
        """Raw objects, so that no mailmap, note or format setting of the user's has a say."""
        hashes = iter(hashes)
        with self._running("cat-file", "--batch") as pipes:
            while some := list(islice(hashes, HASHES_A_REQUEST)):
                pipes.stdin.write("".join(f"{each}\n" for each in some).encode())
                pipes.stdin.flush()
                yield from (_commit_object(each, _next_object(pipes.stdout, each)) for each in some)

    def _fullest(self, homes: dict[str, dict[str, str]]) -> dict[str, str]:
        upstream = self._run("config", "--default=origin", "gcc-config.upstream")

        def merit(home: str) -> tuple[bool, int, bool, bool]:
            is_upstream = home == f"refs/remotes/{upstream}"
            return MASTER in homes[home], len(homes[home]), is_upstream, home != "refs/heads"

        return homes[max(homes, key=merit)] if homes else {}

    def _run(self, *arguments: str) -> str:
        return git.run(self._git_dir, *_READ_ONLY, *arguments)

    @contextmanager
    def _running(self, *arguments: str) -> Iterator[git.Pipes]:
        with git.running(self._git_dir, *_READ_ONLY, *arguments) as pipes:
            yield pipes


def repository_address(typed: str) -> str:
    """A typed path or URL in its one spelling. No message repeats a URL: it may hold a password."""
    typed = typed.strip()
    if not typed or len(typed) > LONGEST_ADDRESS or not typed.isprintable():
        raise UserError("that is neither a folder nor an address: give a clone of GCC, or its URL")
    if "://" not in typed and (Path(typed).exists() or not _SCP_ADDRESS.match(typed)):
        folder = Path(typed).expanduser() if typed.startswith("~/") else Path(typed)
        return str(folder.resolve())
    try:
        parts = urlsplit(typed)
        is_known = parts.scheme in PROTOCOLS and parts.port != 0
    except ValueError:
        raise UserError("the address has no valid host and port") from None
    if not is_known:
        raise UserError("give an https, http, git or file address, or clone it and give the folder")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise UserError("a repository's address holds no user name, password or query")
    return parts.geturl().rstrip("/")


@contextmanager
def opened(address: str, mirrors: Path, on_status: Status) -> Iterator[Clone]:
    """The clone at a path, or the freshly fetched mirror of a URL. The caller holds the lock."""
    if "://" not in address:
        yield Clone(Path(address))
        return
    folder = mirror_of(address, mirrors)
    is_new = not folder.exists()
    try:
        _fetch(folder, address, on_status)
        yield Clone(folder)
    except UserError:
        if is_new:  # A mistyped address or another project is not worth its disk space.
            shutil.rmtree(folder, ignore_errors=True)
        raise
    mirror.tidy(folder, drop_old_history=False)


def mirror_of(address: str, mirrors: Path) -> Path:
    """The folder that holds the mirror of a URL."""
    return mirrors / f"repository-{hashlib.sha256(address.encode()).hexdigest()[:8]}.git"


def _fetch(folder: Path, url: str, on_status: Status) -> None:
    def fetch(left_out: str) -> None:
        git.fetch(
            folder, url, _REFSPECS, f"--filter={left_out}", on_line=on_status, protocols=PROTOCOLS
        )

    try:
        try:
            fetch("tree:0")
        except git.GitError as error:
            # A server may allow the one filter and not the other.
            if "filter" not in str(error) or isinstance(error, git.NotGitError):
                raise
            fetch("blob:none")
    except git.NotGitError:
        raise UserError(
            f"{url} answered with a web page, or has no branch master: give the address that "
            "`git clone` takes, or a clone"
        ) from None
    except git.GitError as error:
        raise UserError(f"cannot fetch {url}: {error}") from None


def _next_object(answers: IO[bytes], asked: str) -> bytes:
    heading = answers.readline().split()
    if len(heading) == 3 and len(content := answers.read(int(heading[2]) + 1)) > int(heading[2]):
        return content[:-1]
    raise UserError(f"git cannot read the commit {asked}: run `git fsck` on the repository")


def _commit_object(hash_: str, content: bytes) -> CommitObject:
    head, _, message = _decoded(content).partition("\n\n")
    name, address, authored = _signature(head, "author")
    if len(message) > LONGEST_MESSAGE:
        message = f"{message[: LONGEST_MESSAGE - KEPT_OF_THE_END]}\n…{message[-KEPT_OF_THE_END:]}"
    committed = _signature(head, "committer")[2]
    return CommitObject(hash_, name, address, authored, committed, message.strip("\n").rstrip())


def _decoded(content: bytes) -> str:
    """A commit is UTF-8 unless it has a header that says otherwise. PostgreSQL takes no NUL."""
    stated = content.partition(b"\n\n")[0].partition(b"\nencoding ")[2].partition(b"\n")[0]
    with suppress(LookupError, ValueError):
        if stated:
            content = content.decode(stated.decode(), "replace").encode(errors="replace")
    return content.decode(errors="replace").replace("\0", "").replace("\r\n", "\n")


def _signature(head: str, role: str) -> tuple[str, str, int]:
    found = _SIGNATURE.match(head.partition(f"\n{role} ")[2].partition("\n")[0])
    name, address, seconds = found.groups("") if found else ("", "", "")
    return name.strip(), address.strip().lower(), min(int(seconds or 0), LAST_SECOND)
