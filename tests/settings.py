"""The product's settings, pointed at a scratch folder so that no test touches a real archive."""

import atexit
import os
import shutil
import tempfile

_scratch = tempfile.mkdtemp(prefix="bugarchive-tests-")
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)
for _name in (
    "DATABASE_URL",
    "EMAIL_URL",
    "BUGARCHIVE_URL",
    "BUGARCHIVE_FROM",
    "BUGARCHIVE_SUBSCRIBE",
    "BUGARCHIVE_SEARCH",
):
    os.environ.pop(_name, None)
# Containers often set this, and each command that a test starts would compile the project anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ["BUGARCHIVE_DATA"] = _scratch
if _server := os.environ.get("TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = _server

from bugarchive.settings import *  # noqa: E402, F403
