"""What build logs hold besides a whole ICE report: cut sites, other programs, the version."""

import pytest

from bugarchive.gcc.crashes import compiler_in, crashes_in_paste, find_crashes
from bugarchive.gcc.crashes.compiler import CompilerReader
from bugarchive.gcc.crashes.finder import CrashReader
from bugarchive.gcc.crashes.translations import translations
from tests.gcc.crashes.samples import FORMS, load

ICE = "a.cc:3:1: internal compiler error: "
SEGFAULT = f"{ICE}Segmentation fault\n"


@pytest.mark.parametrize(
    ("line", "file", "number"),
    [
        ("internal compiler error: in fold_pack", None, None),
        (f"{ICE}in fold_pack, at", None, None),
        (f"{ICE}in fold_pack, at cp/p", None, None),
        (f"{ICE}in fold_pack()", None, None),
        (f"{ICE}in fold_pack, at cp/pt.cc", "cp/pt.cc", None),
        (f"{ICE}in fold_pack at cp/pt.cc:...", "cp/pt.cc", None),
        (f"{ICE}tree check: expected a, have b in fold_pack, at cp/pt.cc", "cp/pt.cc", None),
        ("a.cc:9:2: **internal compiler error**: in **fold_pack**, at cp/pt.cc:9", "cp/pt.cc", 9),
        ("**a.cc:9:2:** **internal compiler error:** in fold_pack, at cp/pt.cc:9", "cp/pt.cc", 9),
        ("a.cc:9:2: *internal compiler error*: in fold\\_pack, at cp/pt.cc:9", "cp/pt.cc", 9),
        (f"{ICE}in `fold_pack`, at `cp/pt.cc:9`", "cp/pt.cc", 9),
        ("a.cc:9:2: <b>internal compiler error:</b> in fold_pack, at cp/pt.cc:9", "cp/pt.cc", 9),
    ],
)
def test_a_site_that_was_cut_or_marked_up(line, file, number):
    (crash,) = find_crashes(f"{line}\nPlease submit a full bug report.\n")
    assert (crash.function, crash.file, crash.line) == ("fold_pack", file, number)


def test_bare_segfaults_differ_by_their_place():
    elsewhere = SEGFAULT.replace("a.cc:3", "b.cc:7")
    crashes = find_crashes(SEGFAULT + elsewhere + f"../src/{SEGFAULT}")
    assert [crash.source for crash in crashes] == ["a.cc:3", "b.cc:7"]


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ("collect2: fatal error: ld terminated with signal 9 [Killed]", "killed"),
        ("collect2: schwerwiegender Fehler: ld mit Signal 9 [Getötet] beendet", "killed"),
        ("make[2]: *** [CMakeFiles/app.dir/build.make:76: big.o] Killed", "killed"),
        ("make[2]: *** [Makefile:20: big.o] Error 137", "killed"),
        ("[  91s] make: *** [big.o] Fehler 137", "killed"),
        ("FAILED: [code=137] big.o", "killed"),
        ("ERROR: Job failed: exit code 137", "killed"),
        ("The command '/bin/sh -c make' returned a non-zero code: 137", "killed"),
        ("/bin/sh: line 1: 4021 Killed                  g++ -c big.cc", "killed"),
        ("g++ -c big.cc\nKilled", "killed"),
        ("g++-14: fatal error: Killed: 9 signal terminated program cc1plus", "killed"),
        ("c++: fatal error: Lladdwyd signal terminated program cc1plus", "killed"),
        ("Out of memory: Killed process 4021 (cc1plus) total-vm:9000kB", "killed"),
        ("make: *** [big.o] CPU time limit exceeded", "resource-limit"),
        (
            "collect2: fatal error: ld terminated with signal 25 [File size limit exceeded]",
            "resource-limit",
        ),
        ("/usr/bin/ld: final link failed: memory exhausted", "out-of-memory"),
        (
            "collect2: fatal error: ld terminated with signal 11 [Segmentation fault]",
            "other-program",
        ),
        ("ld.gold: internal error in relocate_tls, at ../../gold/x86_64.cc:3860", "other-program"),
        ("ld: BFD (GNU Binutils) 2.40 internal error, aborting at merge.c:9 in f", "other-program"),
        ("a.s:88: Internal error in emit_inc at ../../gas/dwarf2dbg.c:1643.", "other-program"),
        ("{standard input}:8: Internal error (Segmentation fault).", "other-program"),
        ("clang: error: clang frontend command failed due to signal", "other-compiler"),
    ],
)
def test_a_death_outside_gcc(log, cause):
    assert [crash.cause for crash in crashes_in_paste(f"{log}\n")] == [cause]


@pytest.mark.parametrize("word", sorted({each.signals["Killed"] for each in translations()}))
def test_killed_in_every_language(word):
    for log in (
        f"make: *** [a.o] {word}",
        f"gcc: fatal error: {word} signal terminated program cc1",
    ):
        assert [crash.cause for crash in crashes_in_paste(log)] == ["killed"]


@pytest.mark.parametrize(
    "log",
    [
        "./main.go:14:6: internal compiler error: 'walk': value still live at entry",
        "solver.f90(212): error #5633: **Internal compiler error: segmentation violation** Please",
        "solver.f90: catastrophic error: **Internal compiler error: internal abort** Please",
        "make: *** [Makefile:137: a.o] Error 1",
        "[137/200] Building C object killed.c.o",
        "PASS: test-killed-child (137 ms)",
        "a.c:9:3: warning: ignoring return value\n    9 |   return 137;",
        '    9 |   puts ("worker: out of memory");',
        "Killed 3 mutants",
        '"OOMKilled": false,',
    ],
)
def test_no_crash_of_gcc_and_no_death(log):
    assert crashes_in_paste(log) == []


def test_gccgo_is_gcc():
    log = "a.go:3:1: internal compiler error: in do_get_backend, at go/gofrontend/types.cc:9"
    assert find_crashes(log)[0].function == "do_get_backend"


@pytest.mark.parametrize(
    "trace",
    [
        "0x7f2c1a5712d8 __strlen_avx2\n\t../sysdeps/x86_64/strlen-avx2.S:76\n"
        "0x7f2c1a5712d9 msort_with_tmp\n\t./stdlib/msort.c:64\n"
        "0x8d03a4 tsubst(tree_node*)\n\t???:0\n0x8d03a5 fold_pack(int)\n\t???:0\n",
        "  * frame #0: 0x00007ff81a2c1000 libsystem_c.dylib`qsort_r + 8\n"
        "    frame #1: 0x00000001001c2a10 cc1plus`tsubst(tree_node*, int) + 80\n"
        "    frame #2: 0x00000001001c3b24 cc1plus`::fold_pack(t=0x0) at pt.cc:91:3 [opt]\n",
        "0   cc1plus   0x00000001001c2a10 tsubst(tree_node*) + 80\n"
        "1   cc1plus   0x00000001001c3b24 fold_pack + 412\n",
        "==71==    at 0x9FC620: tsubst(tree_node*) (pt.cc:16715)\n"
        "==71==    by 0x9FC621: fold_pack (pt.cc:91)\n",
    ],
)
def test_the_compilers_own_frames(trace):
    assert find_crashes(SEGFAULT + trace)[0].frames == ("tsubst", "fold_pack")


@pytest.mark.parametrize(
    ("log", "version", "kept"),
    [
        ("gcc version 13.2.1 20230801 (Red Hat 13.2.1-4) (GCC)", "13.2.1", "20230801 (Red Hat"),
        ("g++-10 (Ubuntu 10.5.0-1ubuntu1~22.04) 10.5.0", "10.5.0", "(Ubuntu 10.5.0-1ubuntu1"),
        ("cc (SUSE Linux) 13.2.1 20240206 [revision 67ac78caf3]", "13.2.1", "67ac78caf3]"),
        (
            "arm-none-eabi-gcc (Arm GNU Toolchain 13.2.rel1 (Build arm-13.7)) 13.2.1",
            "13.2.1",
            "Arm",
        ),
        ("g++.exe (Rev3, Built by MSYS2 project) 14.1.0", "14.1.0", "MSYS2"),
        ("GNU Fortran (Homebrew GCC 14.2.0_1) 14.2.0", "14.2.0", "Homebrew"),
        (
            'compiler for the host machine: c++ (gcc 13.2.1 "c++ (GCC) 13.2.1 20230801")',
            "13.2.1",
            "20230801",
        ),
        ("versions: binutils_2.43.1-5 g++-14_14.2.0-8 gcc-14_14.2.0-8", "14.2.0", "14.2.0-8"),
        ("Setting up gcc-13 (13.2.0-25) ...", "13.2.0", "-25"),
        (" gcc-c++    x86_64   14.2.1-3.fc41   updates", "14.2.1", "fc41"),
        ("[  9s] [41/99] cumulate gcc13-13.2.1+git7813-1.1", "13.2.1", "git7813"),
        ("sys-devel/gcc:    13.2.1_p20240210::gentoo", "13.2.1", "p20240210"),
        ("gcc-13_13.2.0-25 gcc-14_14.2.0-8\n/usr/include/c++/13/vector", "13.2.0", "-25"),
        ("gcc-13_13.2.0-25 gcc-14_14.2.0-8", None, ""),
        ("/opt/homebrew/Cellar/gcc/14.2.0_1/include/c++/14/vector", "14.2.0", ""),
        ("g++-12 -O2 -c a.cc", "12", ""),
        ("GNU ld (GNU Binutils) 2.40\nclang version 17.0.6\nlibgcc-s1_14.2.0-8", None, ""),
        ("icc version 19.1 (gcc version 9.3.0 compatibility)", None, ""),
    ],
)
def test_the_version_with_its_date_and_vendor(log, version, kept):
    compiler = compiler_in(log)
    assert (compiler.version, kept in (compiler.banner or "")) == (version, True)


@pytest.mark.parametrize(
    ("log", "target"),
    [
        ("/opt/bin/xtensa-esp32-elf-gcc -Os -c a.c", "xtensa-esp32-elf"),
        ("aarch64-linux-gnu-g++-13: fatal error: no input files", "aarch64-linux-gnu"),
        ("/opt/avr/lib/gcc/avr/5.4.0/../ld: error", "avr"),
        ("/usr/lib/gcc-cross/riscv64-linux-gnu/13/cc1", "riscv64-linux-gnu"),
        ("Host machine cpu family: ppc64", "ppc64"),
        ("Host Architecture: s390x", "s390x"),
        ("musl-gcc -O2 -c a.c", None),
    ],
)
def test_the_target(log, target):
    assert compiler_in(log).target == target


@pytest.mark.parametrize("name", FORMS)
def test_a_log_read_line_by_line_has_the_same_crashes(name):
    filler = f"make[2]: Entering directory '{'/src' * 200}'\n" * 20
    log, reader = filler + load(name)[1] + filler, CrashReader()
    for line in log.splitlines(keepends=True):
        reader.feed(line)
    assert reader.crashes() == find_crashes(log)


@pytest.mark.parametrize(
    ("second", "version"),
    [
        ("gcc version 14.2.0 (GCC)", None),
        ("gcc version 12.3.0 (GCC)", None),
        ("gcc version 12.2.0 (GCC)", "12.2.0"),
        ("from /usr/include/c++/11.4.0/vector", "12.2.0"),
    ],
)
def test_banners_of_two_releases_give_no_version(second, version):
    pieces = ["gcc version 12.2.0 (GCC)\n", f"{second}\n"]
    reader = CompilerReader()
    for piece in pieces:
        reader.feed(piece)
    assert reader.compiler().version == compiler_in("".join(pieces)).version == version
