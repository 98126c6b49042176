"""All the demo's bugs."""

from demo import (
    backported,
    cxx,
    cxx_crashes,
    fortran_and_ada,
    old_bugs,
    optimizers,
    targets,
    vectorizer,
)
from tests.support.bugzilla import Thread


def threads() -> list[Thread]:
    areas = (
        old_bugs,
        cxx_crashes,
        cxx,
        vectorizer,
        optimizers,
        targets,
        fortran_and_ada,
        backported,
    )
    return [thread for area in areas for story in area.STORIES for thread in story()]
