import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from django.core.management import CommandError, call_command

from bugarchive.matching import MAX_LOG_BYTES
from tests.matching.bugs import FRAMES, backported, ice
from tests.support.bugzilla import write_mbox
from tests.support.installation import fetch

LOG = ice(frames=FRAMES)


def test_text(archive, tmp_path, capsys):
    archive.add(backported())
    (tmp_path / "log").write_bytes(b"\xff\0\n" + LOG.encode())
    call_command("match", str(tmp_path / "log"), "--gcc", "13.2")
    output = capsys.readouterr().out
    assert "matches: " in output
    assert "fixed in 13.3; your 13.2 lacks it; cherry-pick r13-8100" in output


def test_a_missing_file(archive, tmp_path):
    with pytest.raises(CommandError, match="No such file") as refusal:
        call_command("match", str(tmp_path / "absent"))
    assert refusal.value.returncode == 1


def test_a_pipe_and_the_real_server_agree(installation, tmp_path):
    installation.run("ingest", write_mbox(tmp_path / "mail", backported().mails))
    piped = json.loads(installation.run("match", "-", "--json", input=LOG).stdout)
    base = installation.serve()
    assert piped["verdict"] == "matches"
    assert json.loads(fetch(f"{base}/api/match", LOG.encode())[1]) == piped
    assert fetch(f"{base}/api/match", b"x" * (2 * MAX_LOG_BYTES))[0] == 413

    connection = HTTPConnection(urlsplit(base).netloc)
    connection.request("POST", "/api/match", iter([LOG.encode()]))  # Sent in chunks.
    assert json.load(connection.getresponse()) == piped
    connection.close()
