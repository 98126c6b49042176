"""A fix that reached a release, and the bug that it brought with it."""

from collections.abc import Iterator

from demo.cast import BO, FEN, FIXED, HAL, INES, blame, bug, full, push, remark
from tests.support.bugzilla import Thread

CLAMP = """\
tree-optimization: Keep the sign when a saturating add is narrowed [PR900043]

\tPR tree-optimization/900043
\t* tree-ssa-math-opts.cc (match_saturation_add): Check the sign of both operands."""
CONSTANT = """\
tree-optimization: A constant operand has no defining statement [PR900044]

\tPR tree-optimization/900044
\t* tree-ssa-math-opts.cc (match_saturation_add): Handle INTEGER_CST."""


def fix_with_a_price() -> Iterator[Thread]:
    first = bug(
        900043,
        "tree-optimization",
        "[15/16 Regression] A saturating add of shorts wraps at -O2",
        "wrong-code",
        version="15.2.0",
        milestone="15.3",
        priority="P2",
    )
    first.file(
        "2026-02-02 10:12",
        """\
short add (short a, short b) { int s = a + b; return s > 32767 ? 32767 : s; }

Our audio mixer clicks: add (32767, 1) gives -32768 at -O2.  It works with -fno-tree-forwprop.""",
        HAL,
    )
    first.update(
        "2026-02-03 08:40",
        f"Started with {full('r15-4120')}.",
        FEN,
        status="NEW",
        summary=blame(first, "r15-4120"),
        known_to_work="14.3.0",
        known_to_fail="15.1.0, 15.2.0",
    )
    push("2026-02-16 13:05", first, "r16-7310", BO, CLAMP)
    first.update("2026-02-16 13:09", "Fixed on trunk so far.", BO, summary=remark(first, "15"))
    push("2026-03-09 09:30", first, "r15-10840", BO, CLAMP, picked_from="r16-7310")
    first.update("2026-03-09 09:34", "Fixed for 15.3.", BO, **FIXED)
    yield first

    second = bug(
        900044,
        "tree-optimization",
        "[15/16/17 Regression] ICE on a saturating add of a constant",
        "ice-on-valid-code",
        version="15.3.0",
        milestone="15.4",
        priority="P2",
    )
    second.file(
        "2026-06-22 21:47",
        """\
short next (short a) { int s = a + 1; return s > 32767 ? 32767 : s; }

during GIMPLE pass: widening_mul
next.c:1:7: internal compiler error: in match_saturation_add, at tree-ssa-math-opts.cc:4188""",
        INES,
    )
    second.update("2026-06-23 07:55", f"Started with {full('r16-7310')}.", FEN, status="NEW")
    push("2026-06-29 11:20", second, "r17-1820", BO, CONSTANT)
    push("2026-07-06 09:10", second, "r16-9210", BO, CONSTANT, picked_from="r17-1820")
    push("2026-07-06 09:25", second, "r15-11190", BO, CONSTANT, picked_from="r17-1820")
    second.update("2026-07-06 09:30", "Fixed everywhere.", BO, **FIXED)
    yield second


STORIES = (fix_with_a_price,)
