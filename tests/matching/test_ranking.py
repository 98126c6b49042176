import pytest

from bugarchive.matching import candidates, match_log
from tests.matching.bugs import FRAMES, backported, crashing, ice, numbers
from tests.support.bugzilla import as_extract

VERIFIER = "verify_gimple failed"
INSN = "a.c:1:1: error: unrecognizable insn:\n(insn 9 8 10 2 (set (reg:SI 1) ({}:SI (reg:SI 2))))\n"
EXTRACT = "in extract_insn, at recog.cc:2791"


@pytest.mark.parametrize(
    ("wanted", "other", "reason"),
    [
        (
            ice(frames=FRAMES),
            ice(frames=("frob_tree", "walk", "emit")),
            "backtraces share fold_pack",
        ),
        (ice(), ice("in frob_tree, at cp/pt.cc:1900"), "the same line"),
        (ice(before="during RTL pass: ira\n"), ice(before="during RTL pass: cse\n"), "pass, ira"),
        (ice(source="geometry.cc:9:1"), ice(), "geometry.cc:9"),
        (
            ice(EXTRACT, before=INSN.format("neg")),
            ice(EXTRACT, before=INSN.format("not")),
            "neg:SI",
        ),
        (
            ice(VERIFIER, before="a.cc:3:9: error: bad operand of ‘x’ in block 4\n"),
            ice(VERIFIER, before="a.cc:3:9: error: a label is missing\n"),
            "the same error",
        ),
        (
            ice("tree check: expected var_decl, have error_mark in frob_tree, at cp/pt.cc:1200"),
            ice("tree check: expected tree_vec, have tree_list in frob_tree, at cp/pt.cc:1200"),
            "the same check",
        ),
    ],
)
def test_each_kind_of_evidence_decides(archive, wanted, other, reason):
    archive.add(crashing(1, other), crashing(2, wanted), crashing(3, other))
    best = match_log(wanted).results[0]
    assert best.bug.number == 2
    assert reason in "; ".join(best.reasons)


def test_a_detail_that_differs_counts_for_less_than_one_not_told(archive):
    archive.add(crashing(1), crashing(2, ice(before="during RTL pass: cse\n")))
    assert numbers(match_log(ice(before="during RTL pass: ira\n"))) == [1, 2]


def test_a_bug_of_another_target_comes_after_one_that_names_none(archive):
    archive.add(crashing(1, component="target"), crashing(2, component="target", target="riscv64"))
    assert numbers(match_log(ice(), target="aarch64-linux-gnu")) == [1, 2]


def test_an_assertion_is_expected_further_down_in_a_later_version(archive):
    later, earlier = (ice(f"in frob_tree, at cp/pt.cc:{line}") for line in (1330, 1080))
    archive.add(crashing(1, later, version="13.2.0"), crashing(2, earlier, version="13.2.0"))
    assert numbers(match_log(ice(), gcc="10.1")) == [1, 2]


def test_the_version_breaks_a_tie_by_when_each_bug_was_alive(archive):
    summary = "ICE in frob_tree"
    bugs = [crashing(year, "", f"{year}-09-01 09:00", summary) for year in (2017, 2020, 2023)]
    archive.add(*bugs)
    assert [numbers(match_log(ice(), gcc=gcc))[0] for gcc in ("7.1", "10.1", "13")] == [
        2017,
        2020,
        2023,
    ]
    assert numbers(match_log(f"gcc version 10.1.0 (GCC)\n{ice()}", usual_gcc="7.1"))[0] == 2020


def test_undated_extracts_are_placed_in_time_by_their_numbers(archive):
    bugs = [crashing(number, version="unknown") for number in (81000, 111000)]
    archive.add(*(as_extract(bug.mails[0]) for bug in bugs))
    assert [numbers(match_log(ice(), gcc=gcc))[0] for gcc in ("7.1", "13.2")] == [81000, 111000]


def test_known_to_fail_beats_known_to_work(archive):
    archive.add(crashing(1, known_to_fail=["12.3.0"]), crashing(2, known_to_work=["12.3.0"]))
    assert numbers(match_log(ice(), gcc="12.3.0")) == [1, 2]


def test_target_and_front_end(archive):
    site = "in convert_move, at expr.cc:200"
    archive.add(
        crashing(1, ice(site), component="target", target="aarch64-*-*"),
        crashing(2, ice(site), component="target", target="riscv64-*-*"),
        crashing(3, ice(site, source="a.f90:1:1"), component="fortran"),
    )
    assert numbers(match_log(ice(site), target="arm64"))[0] == 1
    assert numbers(match_log(ice(site), target="riscv64-linux-gnu"))[0] == 2
    assert numbers(match_log(ice(site, source="b.f90:2:2")))[0] == 3


@pytest.mark.parametrize(
    "summary",
    [
        "ICE in frob_tree, at cp/pt.c:1100",
        "ICE in frob_tree",
        "ICE in frob_tree_1",
        "ICE at cp/pt.c:1200",
    ],
)
def test_a_bug_that_names_its_crash_only_in_the_summary(archive, summary):
    archive.add(crashing(1, "See the summary.", summary=summary))
    assert numbers(match_log(ice())) == [1]


def test_a_segfault_is_found_though_its_top_frame_was_inlined(archive):
    archive.add(crashing(1, ice("Segmentation fault", ("peek", *FRAMES))))
    assert numbers(match_log(ice("Segmentation fault", FRAMES))) == [1]


def test_a_duplicate_is_folded_under_its_original(archive):
    original, duplicate = crashing(1, "No log here."), crashing(2)
    duplicate.mark_duplicate("2023-09-02 09:00", original)
    archive.add(original, duplicate)
    (result,) = match_log(ice()).results
    assert (result.bug.number, [bug.number for bug in result.duplicates]) == (1, [2])
    assert "as shown in its duplicate 2" in result.reasons


def test_a_duplicate_stands_in_for_an_original_that_the_archive_lacks(archive):
    duplicate = crashing(2)
    duplicate.mark_duplicate("2023-09-02 09:00", crashing(1))
    archive.add(duplicate)
    (result,) = match_log(ice()).results
    assert result.bug.number == 2
    assert "duplicate of bug 1" in result.answer.text


def test_a_bug_whose_fix_the_compiler_has_comes_last(archive):
    archive.add(backported(1), crashing(2, ice(frames=FRAMES)))
    assert numbers(match_log(ice(frames=FRAMES), gcc="13.2")) == [1, 2]
    assert numbers(match_log(ice(frames=FRAMES), gcc="13.3")) == [2, 1]


def test_a_busy_site_is_sampled_without_losing_the_bug_with_the_backtrace(archive, monkeypatch):
    monkeypatch.setattr(candidates, "WHOLE_SITE", 3)
    monkeypatch.setattr(candidates, "SLICE", 2)
    archive.add(
        crashing(1, ice("in frob_tree, at cp/pt.cc:900", FRAMES)), *map(crashing, range(2, 14))
    )
    assert 1 in numbers(match_log(ice(frames=FRAMES)))


def test_other_trackers_are_asked_unless_one_is_named(archive):
    archive.add(crashing(1), crashing(2, url="https://bugs.example.org/"))
    assert sorted(numbers(match_log(ice()))) == [1, 2]
    assert numbers(match_log(ice(), tracker="bugs.example.org")) == [2]
