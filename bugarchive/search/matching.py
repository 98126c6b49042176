"""The released address of `bugarchive.matching`."""

from bugarchive.matching import *  # noqa: F403
from bugarchive.matching import __all__ as __all__
