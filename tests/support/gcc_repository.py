"""Write an invented git repository of GCC's shape, and ask real git about it.

    repository = GccRepository(folder)
    repository.basepoint("2022-04-28", 13)
    fix = repository.commit("2022-10-01", "c++: mend the frobber [PR4242]")
    repository.branch("13")
    repository.release("13.1.0")
    repository.write()

Hashes are worked out here, as git would, so that a message can name an earlier commit before
`git fast-import` has seen either. Every commit has the same tree, of one file.
"""

import hashlib
import os
import re
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from tests.support.bugzilla import ADA, CY, Person

ADMIN = Person("GCC Administrator", "gccadmin@example.org")
README = b"An invented repository.\n"
MASTER = "master"
# The user's own settings must not change what git writes or says.
ENVIRONMENT = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", "HOME": os.devnull}


def _hash(kind, content):
    return hashlib.sha1(b"%s %d\0%s" % (kind, len(content), content)).hexdigest()


TREE = _hash(b"tree", b"100644 README\0" + bytes.fromhex(_hash(b"blob", README)))


class Pushed(NamedTuple):
    """A commit that was made. `name` counts from the last basepoint, right or wrong."""

    hash: str
    name: str | None
    branch: str
    when: datetime
    author: Person
    message: str


def git(folder, *arguments, stdin=None):
    """What real git prints."""
    command = ["git", "-C", str(folder), *map(str, arguments)]
    done = subprocess.run(command, input=stdin, env=ENVIRONMENT, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode().strip()


class GccRepository:
    """A bare repository. A `branch` is "master" or a series, as in "13". Write it at any time."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.tips = {}
        self._stream = []
        self._marks = {}

    def commit(self, when, message, branch=MASTER, author=ADA, authored=None, merging=None):
        """`message` is text, or the very bytes to store."""
        when = _moment(when)
        text = message if isinstance(message, bytes) else f"{message}\n".encode()
        parents = [each for each in (self.tips.get(branch), merging) if each]
        signatures = _signed("author", author, authored or when) + _signed(
            "committer", author, when
        )
        ancestry = "".join(f"parent {parent.hash}\n" for parent in parents)
        hash_ = _hash(b"commit", f"tree {TREE}\n{ancestry}{signatures}\n".encode() + text)
        mark = self._marks[hash_] = len(self._marks) + 1
        head = f"commit {_ref(branch)}\nmark :{mark}\n{signatures}data {len(text)}\n"
        links = zip(("from", "merge"), parents, strict=False)
        tail = "".join(f"{word} {self._known_as(parent)}\n" for word, parent in links)
        tail = tail or f"M 100644 inline README\ndata {len(README)}\n{README.decode()}"
        self._stream.append(head.encode() + text + f"\n{tail}\n".encode())
        name = _next_name(parents[0].name) if parents else None
        self.tips[branch] = Pushed(hash_, name, branch, when, author, message)
        return self.tips[branch]

    def pick(self, when, original, branch, message=None, trailer=True):
        """As `git cherry-pick -x` does."""
        message = message or re.sub(r"\n+From-SVN: .*", "", original.message)
        message += f"\n\n(cherry picked from commit {original.hash})" if trailer else ""
        return self.commit(when, message, branch, original.author, original.when)

    def revert(self, when, undone, branch=None):
        subject = undone.message.partition("\n")[0]
        message = f'Revert "{subject}"\n\nThis reverts commit {undone.hash}.'
        return self.commit(when, message, branch or undone.branch, undone.author)

    def bump(self, when, branch=MASTER):
        return self.commit(when, "Daily bump.", branch, ADMIN)

    def basepoint(self, when, major):
        made = self.commit(when, f"Bump BASE-VER to {major}.0.0", author=CY)
        self.tag(f"basepoints/gcc-{major}", made)
        self.tips[MASTER] = made._replace(name=f"r{major}-0")
        return self.tips[MASTER]

    def branch(self, branch, at=None):
        """Make a branch, or move it."""
        self.tips[branch] = at or self.tips[MASTER]
        self._stream.append(
            f"reset {_ref(branch)}\nfrom {self._known_as(self.tips[branch])}\n\n".encode()
        )

    def release(self, version):
        """Tag the tip of the version's branch, and return that commit."""
        major, minor, _ = version.split(".")
        tip = self.tips[major if int(major) >= 5 else f"{major}.{minor}"]
        self.tag(f"releases/gcc-{version}", tip)
        return tip

    def tag(self, name, commit):
        tagger = _signed("tagger", CY, commit.when)
        self._stream.append(f"tag {name}\nfrom {self._known_as(commit)}\n{tagger}data 0\n".encode())

    def write(self):
        if not self.folder.exists():
            self.folder.mkdir(parents=True)
            self.git("init", "--bare", "--quiet", "--template=", "--initial-branch=master")
        self.git("fast-import", "--quiet", "--force", stdin=b"".join(self._stream))
        self._stream, self._marks = [], {}
        assert self.git("rev-parse", MASTER) == self.tips[MASTER].hash
        return self.folder

    def git(self, *arguments, stdin=None):
        return git(self.folder, *arguments, stdin=stdin)

    def described(self):
        """Each first-parent commit's rN-M or None, by the rule of GCC's contrib/git-descr.sh."""
        heads = ["refs/heads/master", "refs/heads/releases"]
        branches = self.git("for-each-ref", "--format=%(refname:lstrip=2)", *heads).split()
        ancestors = {name: set(self.git("rev-list", f"heads/{name}").split()) for name in branches}
        hashes = self.git("rev-list", "--first-parent", *(f"heads/{b}" for b in branches)).split()
        said = self.git("describe", "--always", "--long", "--match=basepoints/gcc-[0-9]*", *hashes)
        names = dict.fromkeys(hashes)
        for hash_, description in zip(hashes, said.split(), strict=True):
            if found := re.match(r"basepoints/gcc-(\d+)-(\d+)", description):
                line = ancestors.get(f"releases/gcc-{found[1]}", ancestors[MASTER])
                names[hash_] = f"r{found[1]}-{found[2]}" if hash_ in line else None
        return names

    def releases_with(self, *commits):
        """The releases that have any of these commits, as in "13.2", the oldest first."""
        if not commits:
            return []
        tags = self.git(
            "tag",
            "--sort=version:refname",
            *(f"--contains={c.hash}" for c in commits),
            "releases/*",
        )
        return [re.sub(r"^releases/gcc-|(?<!-4\.\d)\.0$", "", tag) for tag in tags.split()]

    def _known_as(self, commit):
        return f":{self._marks[commit.hash]}" if commit.hash in self._marks else commit.hash


def _ref(branch):
    is_release = branch[0].isdigit()
    return f"refs/heads/{'releases/gcc-' if is_release else ''}{branch}"


def _signed(role, person, when):
    return f"{role} {person.name} <{person.address}> {int(when.timestamp())} +0000\n"


def _next_name(name):
    series, _, count = (name or "").partition("-")
    return name and f"{series}-{int(count) + 1}"


def _moment(when):
    moment = datetime.fromisoformat(when) if isinstance(when, str) else when
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
