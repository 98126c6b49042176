"""GCC's versions: how they are spelled, when they were made, and which contains which."""

from bugarchive.gcc.versions.reading import Version, read_version, trunk_in, users_version
from bugarchive.gcc.versions.series import branch_year

__all__ = ["Version", "branch_year", "read_version", "trunk_in", "users_version"]
