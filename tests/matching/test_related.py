from bugarchive.matching import bugs_at, likely_duplicates, same_crash_bugs, top_crash_sites
from tests.matching.bugs import FRAMES, backported, crashing, ice


def verifier(error):
    return ice("verify_ssa failed", ("verify_ssa", "run_todo"), f"a.cc:3:9: error: {error}\n")


def related(archive, number):
    return [same.bug.number for same in same_crash_bugs(archive.bug(number), 5)]


def test_bugs_with_the_same_crash_less_known_duplicates(archive):
    bugs = [crashing(n, ice(frames=FRAMES)) for n in (1, 2, 3)]
    bugs[2].mark_duplicate("2023-09-02 09:00", bugs[0])
    archive.add(*bugs, crashing(4), crashing(5, ice("in unify, at cp/pt.cc:9")))
    assert related(archive, 1) == [2, 4]
    assert "fold_pack" in same_crash_bugs(archive.bug(1), 5)[0].reason


def test_a_verifier_or_a_segfault_alone_relates_nothing(archive):
    logs = [
        verifier("no def"),
        verifier("no def"),
        verifier("two defs"),
        *[ice("Segmentation fault")] * 2,
    ]
    archive.add(*(crashing(number, log) for number, log in enumerate(logs, 1)))
    assert [related(archive, number) for number in (1, 3, 4)] == [[2], [], []]


def test_likely_duplicates_are_open_strong_and_unlinked(archive):
    bugs = [crashing(n, ice(frames=FRAMES)) for n in (1, 2, 3)]
    bugs[2].update("2023-09-02 09:00", see_also=[bugs[0].link])
    much_later = crashing(7, ice(frames=FRAMES), "2027-01-01 09:00")
    archive.add(*bugs, backported(4), crashing(5), crashing(6), much_later)
    found = likely_duplicates(10, 0)
    assert [[bug.number for bug in group.bugs] for group in found.groups] == [[1, 2]]
    assert (found.total, likely_duplicates(10, 1).groups) == (1, ())


def test_sites_by_open_bugs_or_by_all(archive):
    text = ice("unexpected expression ‘N’ of kind cast_expr")
    archive.add(backported(1), backported(2), crashing(3, text))
    counts = [(site.label, site.open_bugs, site.all_bugs) for site in top_crash_sites(5)]
    assert counts == [("unexpected expression … of kind cast_expr", 1, 1), ("frob_tree", 0, 2)]
    (busiest,) = top_crash_sites(1, by_open=False)
    assert (busiest.file, [bug.number for bug in bugs_at(busiest.key)]) == ("cp/pt.cc", [2, 1])


def test_far_lines_of_one_file_relate_nothing(archive):
    lines = (19653, 19653, 31858)
    summaries = (f"ICE at cp/parser.c:{line}" for line in lines)
    archive.add(*(crashing(n, "See above.", summary=each) for n, each in enumerate(summaries, 1)))
    assert related(archive, 1) == [2]
