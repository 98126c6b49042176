"""Real public-inbox servers on loopback, and quick ways to fill their inboxes."""

import os
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager
from email import message_from_bytes
from email.utils import parsedate_to_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


def git(repository, *arguments, stdin=b""):
    command = ["git", f"--git-dir={repository}", *arguments]
    done = subprocess.run(command, input=stdin, check=True, capture_output=True)
    return done.stdout.decode(errors="replace").strip()


def append(repository, *mails, name="m", restart=False):
    """Commit as public-inbox does, without its cost of a process and an index a message."""
    need("git")
    if not repository.exists():
        repository.mkdir(parents=True)
        git(repository, "init", "--bare", "--initial-branch=master")
    continues = not restart and git(repository, "for-each-ref")
    script = []
    for content in mails:
        date = message_from_bytes(content[:2000])["Date"]
        time = parsedate_to_datetime(date).timestamp() if date else 0
        script.append(b"commit refs/heads/master\ncommitter L <l@example.org> %d +0000\n" % time)
        script.append(b"data 0\nfrom refs/heads/master^0\n" if continues else b"data 0\n")
        script.append(b"deleteall\nM 100644 inline %s\n" % name.encode())
        script.append(b"data %d\n%s\n" % (len(content), content))
        continues = False
    git(repository, "fast-import", "--force", "--quiet", stdin=b"".join(script))


class PublicInbox:
    """One inbox of a Site."""

    def __init__(self, site, name):
        self.site, self.name = site, name
        self.folder = site.home / name
        self.url = f"http://127.0.0.1:{site.port}/{name}/"

    def epoch(self, number=0):
        return self.folder / "git" / f"{number}.git"

    def append(self, *mails, epoch=0, **options):
        append(self.epoch(epoch), *mails, **options)
        # The server looks for new epochs when this file has changed.
        alternates = self.folder / "all.git/objects/info/alternates"
        alternates.parent.mkdir(parents=True, exist_ok=True)
        if not (self.folder / "inbox.lock").exists():
            (self.folder / "inbox.lock").touch()
            git(self.folder / "all.git", "init", "--bare")
        epochs = sorted(self.epoch().parent.iterdir())
        alternates.write_text("".join(f"../../git/{path.name}/objects\n" for path in epochs))

    def init(self, *options, version=2):
        address = f"{self.name}@example.org"
        options += (f"-V{version}", "-Lbasic")
        self.run("init", *options, self.name, self.folder, self.url, address)

    def deliver(self, content):
        self.run("mda", "--no-precheck", stdin=content)

    def remove(self, content):
        self.run("learn", "rm", stdin=content)

    def purge(self, content):
        self.run("purge", self.folder, stdin=content)

    def run(self, tool, *arguments, stdin=b""):
        environment = self.site.environment | {"ORIGINAL_RECIPIENT": f"{self.name}@example.org"}
        command = [f"public-inbox-{tool}", *arguments]
        done = subprocess.run(command, input=stdin, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr


class Site:
    """A public-inbox configuration with spare inboxes, so that tests can share one server."""

    def __init__(self, home, inboxes):
        self.home = home
        self.port = None
        self.environment = os.environ | {"HOME": str(home), "PI_CONFIG": str(home / "config")}
        self._spare = [f"list{number}" for number in range(inboxes)]
        sections = (
            f'[publicinbox "{name}"]\n\tinboxdir = {home / name}\n\tindexlevel = basic\n'
            f"\taddress = {name}@example.org\n\tnewsgroup = inbox.{name}\n"
            f"\tlistid = {name}.example.org\n"
            for name in self._spare
        )
        (home / "config").write_text("[publicinboxmda]\n\tspamcheck = none\n" + "".join(sections))

    def new_inbox(self):
        return PublicInbox(self, self._spare.pop(0))

    @contextmanager
    def serving(self, daemon, scheme, *arguments):
        """The daemon inherits its socket as under systemd, so there is no start to wait for."""
        need("git", f"public-inbox-{daemon}")
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
            listener.setblocking(False)
            script = 'export LISTEN_PID=$$ LISTEN_FDS=1; exec "$@" 3<&0 </dev/null'
            address = f"{scheme}://127.0.0.1:{self.port}"
            command = [f"public-inbox-{daemon}", "-W0", "-l", address, *arguments]
            with (self.home / f"{daemon}.log").open("wb") as log:
                process = subprocess.Popen(
                    ["sh", "-c", script, "sh", *command],
                    stdin=listener,
                    stdout=log,
                    stderr=log,
                    env=self.environment,
                )
        try:
            yield self
        finally:
            process.kill()
            process.wait()


def make_certificate(folder):
    need("openssl")
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    options = "req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1"
    names = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    command = ["openssl", *options.split(), *names, "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key


@contextmanager
def web_server(answer):
    """Serve `answer(path) -> (status, headers, body)`, for what public-inbox would never say."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = answer(self.path)
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/list/"
        finally:
            server.shutdown()


class Follower:
    """Reads a source as `sync` does, keeping the position in memory."""

    def __init__(self, source):
        self.source, self.position = source, ""

    def read(self, since=None, batches=None):
        items = []
        for count, batch in enumerate(self.source.batches(self.position, since, len), 1):
            items += batch.items
            self.position = batch.position
            if count == batches:
                break
        return items
