import pytest

from bugarchive.errors import UserError
from bugarchive.matching import Standing, log_text, match_log, top_crash_sites
from bugarchive.search.jumps import is_crash_line
from tests.gcc.crashes.samples import load
from tests.matching.bugs import FRAMES, backported, crashing, ice, numbers


def test_a_match_names_the_release_and_the_commit(archive):
    archive.add(backported())
    match = match_log(ice(frames=FRAMES), gcc="13.2.0")
    answer = match.results[0].answer
    assert (match.verdict, answer.text) == ("matches", "fixed in 13.3; your 13.2 lacks it")
    assert [revision.label for revision in answer.cherry_pick] == ["r13-8100"]


def test_a_shared_site_alone_is_no_match(archive):
    archive.add(backported())
    assert match_log(ice()).verdict == "same-place"


def test_same_place_promises_no_fix(archive):
    archive.add(backported(1), backported(2))
    match = match_log(ice(frames=FRAMES), gcc="13.2")
    assert match.verdict == "same-place"
    assert all(
        result.answer.text.startswith("only if this is your bug") for result in match.results
    )


def test_a_compiler_that_has_the_fix_has_met_another_bug(archive):
    archive.add(backported())
    match = match_log(ice(frames=FRAMES), gcc="14.1")
    assert (match.verdict, match.results[0].answer.standing) == ("same-place", Standing.HAS_FIX)


def test_a_bare_segfault_gives_its_leads(archive):
    during = "during GIMPLE pass: vect\n"
    archive.add(
        crashing(1, ice("Segmentation fault", FRAMES, during)),
        crashing(2, ice("Segmentation fault")),
    )
    log = ice(
        "Segmentation fault",
        before=f"a.cc: In function ‘blend’:\n{during}",
        source="/usr/include/simd.h:9:1",
    )
    match = match_log(log)
    assert (match.verdict, numbers(match)) == ("too-little-evidence", [1])
    assert all(lead in " ".join(match.crashes[0].leads) for lead in ("vect", "simd.h:9", "blend"))
    assert numbers(match_log(ice("Segmentation fault"))) == []


@pytest.mark.parametrize(
    ("form", "verdict", "advice"),
    [
        ("assertion", "no-match", "gcc.gnu.org/bugs"),
        ("backtrace-stripped", "too-little-evidence", "-freport-bug"),
        ("gcc-2", "too-little-evidence", "gdb"),
        ("hidden", "too-little-evidence", "hides a crash"),
        ("killed", "not-a-compiler-bug", "memory"),
        ("memory-exhausted", "not-a-compiler-bug", "memory"),
        ("not-reproducible", "not-a-compiler-bug", "faulty memory"),
        ("plugin", "not-a-compiler-bug", "plugin"),
        ("wrong-cpu", "not-a-compiler-bug", "CPU"),
        ("lto-mismatch", "not-a-compiler-bug", "-flto"),
        ("assembler", "not-a-compiler-bug", "Binutils"),
        ("prose", "no-crash-found", "2>&1"),
    ],
)
def test_verdict_and_advice(archive, form, verdict, advice):
    archive.add(crashing(1))
    match = match_log(load(form)[1])
    assert (match.verdict, match.results) == (verdict, ())
    assert advice in " ".join(match.advice)


def test_a_hidden_crash_leads_to_bugs_where_a_verifier_gave_its_error(archive):
    archive.add(crashing(1, load("verifier")[1]))
    error = "b.c:1:1: error: type mismatch in binary expression\n"
    match = match_log(f"{error}b.c:1: confused by earlier errors, bailing out\n")
    assert (match.verdict, numbers(match)) == ("too-little-evidence", [1])


def test_each_crash_has_its_own_verdict(archive):
    archive.add(crashing(1))
    match = match_log(load("killed")[1] + ice())
    assert [each.verdict for each in match.crashes] == ["not-a-compiler-bug", "same-place"]


def test_a_log_saved_by_powershell_reads_like_any_other(archive):
    archive.add(crashing(1))
    assert numbers(match_log(log_text(ice().encode("utf-16")))) == [1]


def test_a_compressed_log_is_named_as_such():
    with pytest.raises(UserError, match="compressed"):
        log_text(b"\x1f\x8b\x08\x00")


@pytest.mark.parametrize(
    ("typed", "is_crash"),
    [
        (ice(), True),
        ("internal compiler error: in tsubst_copy, at cp/pt.c:14720", True),
        ("ICE in tsubst_copy, at cp/pt.c:14720", True),
        ("internal compiler error: Segmentation fault", True),
        ("error: unrecognizable insn: (set (reg:SI 1)) ICE in extract_insn, at recog.cc:28", True),
        ("ICE in tsubst_copy", False),
        ("internal compiler error lambda", False),
        ('"in tsubst_copy, at cp/pt.c:14720"', False),
        ("is:open in tsubst_copy, at cp/pt.c:14720", False),
        ("virtual memory exhausted", False),
    ],
)
def test_what_the_search_box_hands_over(typed, is_crash):
    assert is_crash_line(typed) is is_crash


def test_an_empty_archive_says_that_it_has_no_mail(archive):
    match = match_log(ice() + "b.c:1:1: error: conflicting types for 'f'\n")
    assert (match.verdict, match.failures[0].verdict) == ("no-mail", "no-mail")
    assert "bugarchive ingest" in match.advice[0]


def test_a_paste_without_its_ice_line_is_no_match(archive):
    archive.add(backported())
    match = match_log(ice(frames=FRAMES).partition("\n")[2], gcc="13.2")
    assert (match.verdict, numbers(match)) == ("same-place", [100])
    assert "Paste the whole report" in match.advice[0]


def test_the_years_alone_single_out_no_bug_that_has_a_rival(archive):
    archive.add(crashing(1, version="13.2.0", known_to_fail="13.2.0"))
    assert match_log(ice(), gcc="13.2").verdict == "matches"
    archive.add(crashing(2, filed="2024-02-01 09:00"))
    match = match_log(ice(), gcc="13.2")
    assert (match.verdict, match.results[0].likelihood > 0.75) == ("same-place", True)


def test_with_no_version_a_maintained_release_is_assumed(archive):
    old = crashing(1, filed="2009-03-01 09:00", status="NEW")
    archive.add(old, crashing(2, ice("in frob_tree, at cp/pt.cc:1290")))
    match = match_log(ice())
    assert numbers(match) == [2, 1]
    assert "maintained release is assumed" in match.advice[0]


def test_functions_of_one_name_are_different_sites(archive):
    in_vrp, in_expand = (ice(f"in execute, at {name}.cc:90") for name in ("tree-vrp", "cfgexpand"))
    prose = "internal compiler error: this is what I get from my build\n"
    archive.add(crashing(1, in_vrp), crashing(2, in_expand), crashing(3, prose))
    labels = [site.label for site in top_crash_sites(9)]
    assert labels == ["execute (cfgexpand)", "execute (tree-vrp)"]
    assert numbers(match_log(in_vrp)) == [1]
    assert sorted(numbers(match_log("internal compiler error: in execute, at"))) == [1, 2]
