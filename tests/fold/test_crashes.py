from bugarchive.archive.models import Crash
from tests.matching.bugs import FRAMES, crashing, ice


def stored(*columns):
    return list(Crash.objects.order_by("pk").values_list(*columns))


def test_a_crash_told_again_is_one_crash_with_all_that_is_known(archive):
    bug = crashing(1, summary="ICE in frob_tree, at cp/pt.cc:1190")
    bug.update("2023-09-02 09:00", ice(frames=FRAMES, before="during RTL pass: ira\n"))
    archive.add(bug)
    assert stored("comment", "line", "pass_name", "frames") == [("c0", 1200, "ira", list(FRAMES))]


def test_a_quoted_crash_is_not_the_comment_s_own(archive):
    archive.add(crashing(1, f"> {ice()}\nThat is another bug."))
    assert stored("message") == []


def test_the_summary_tells_where_a_bare_segfault_was(archive):
    archive.add(crashing(1, ice("Segmentation fault"), summary="ICE: segfault in frob_tree"))
    assert stored("comment", "message", "site") == [("c0", "Segmentation fault", "frob_tree")]


def test_a_crash_in_a_function_is_the_compiler_s_only_in_its_components(archive):
    archive.add(
        crashing(1, "", summary="crash in frob_tree", component="c++"),
        crashing(2, "", summary="crash in draw_cell", component="c++", keywords="wrong-code"),
        crashing(3, "", summary="crash in basic_string", component="libstdc++"),
    )
    assert stored("bug", "site") == [(1, "frob_tree")]


def test_the_summary_may_name_a_crash_of_its_own(archive):
    archive.add(crashing(1, f"gcc version 12.3.0 (GCC)\n{ice()}", summary="ICE in walk_pack"))
    assert stored("comment", "site", "version") == [
        ("c0", "frob_tree", "12.3.0"),
        ("", "walk_pack", None),
    ]
