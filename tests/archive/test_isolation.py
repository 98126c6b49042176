"""One state for a reader, while other processes write."""

import subprocess
import sys

from tests.support.bugzilla import Thread
from tests.support.installation import ROOT

READER = """
import subprocess, sys, django
django.setup()
from bugarchive.archive.models import Bug
from bugarchive.archive.storage.isolation import consistent_reads

with consistent_reads():
    print(Bug.objects.count())
    subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, timeout=60)
    with consistent_reads():
        print(Bug.objects.count())
print(Bug.objects.count())
"""


def test_consistent_reads_neither_see_nor_delay_an_ingest(installation, tmp_path):
    for number in (1, 2):
        (tmp_path / f"{number}.eml").write_bytes(Thread(number, "ICE").file("2026-03-16", "Boom"))
    installation.run("ingest", tmp_path / "1.eml")
    reader = subprocess.run(
        [sys.executable, "-c", READER, *installation.command("ingest", tmp_path / "2.eml")],
        env={**installation.env, "DJANGO_SETTINGS_MODULE": "bugarchive.settings"},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert reader.stdout.split() == ["1", "1", "2"], reader.stderr
