"""Bugs that crash, and logs of the same crashes."""

from tests.support.bugzilla import Thread

SITE = "in frob_tree, at cp/pt.cc:1200"
FRAMES = ("frob_tree", "fold_pack", "finish_lambda", "cp_parser_lambda")


def ice(message=SITE, frames=(), before="", source="a.cc:3:9"):
    trace = "".join(f"0x8d03a4 {name}(tree_node*)\n\t???:0\n" for name in frames)
    return f"{before}{source}: internal compiler error: {message}\n{trace}"


def crashing(number, log=None, filed="2023-09-01 09:00", summary="It crashes", **fields):
    bug = Thread(number, summary, **fields)
    bug.file(filed, ice() if log is None else log)
    return bug


def backported(number=100, frames=FRAMES):
    """Fixed on trunk for GCC 14, and on the GCC 13 branch between 13.2 and 13.3."""
    bug = crashing(number, ice(frames=frames), summary="[13/14 Regression] Lambdas crash")
    bug.commit("2023-10-02 09:00", "r14-4400", "a1" * 20)
    bug.commit("2023-11-20 09:00", "r13-8100", "b" * 40, "releases/gcc-13", picked_from="a1" * 20)
    bug.update("2023-11-20 10:00", "Fixed.", status="RESOLVED", resolution="FIXED")
    return bug


def numbers(match):
    return [result.bug.number for result in match.results]
