"""Reading warnings, errors, and the assembler's and the linker's failures."""

import pytest

from bugarchive.gcc.failures import failures_in_comment, find_failures, plain_mistake
from bugarchive.gcc.workarounds import workarounds_in
from tests.gcc.crashes.samples import DAMAGE, load
from tests.matching.failing import through_string

UNUSED = "a.c:3:9: warning: unused variable 'x' [-Wunused-variable]\n"
LOG_DAMAGE = sorted(set(DAMAGE) - {"mail", "markdown", "80 columns", "one line"})


@pytest.mark.parametrize(
    ("log", "kind", "signature", "is_fatal"),
    [
        (UNUSED, "warning", "unused variable * [-Wunused-variable]", False),
        (
            "a.c:3:9: error: unused variable ‘y’ [-Werror=unused-variable]",
            *("warning", "unused variable * [-Wunused-variable]", True),
        ),
        (
            "a.c:1:1: error: writing 1 byte into a region of size 0 [-Werror=stringop-overflow=]",
            *("warning", "writing N bytes into a region of size N [-Wstringop-overflow]", True),
        ),
        ("a.cc:3:9: error: 'A::f' is private", "error", "* is private", True),
        ("a.cc:3:9: sorry, unimplemented: mangling foo", "error", "mangling foo", True),
        ("a.c:3:9: erreur: « x » est privé", "error", "* est privé", True),
        ("a.c:3:9: Fehler: »x« ist privat", "error", "* ist privat", True),
        (
            "a.f90:3:9:\n\n 3 | x\n   | 1\nError: No type for 'x' at (1)",
            "error",
            "No type for *",
            True,
        ),
        ("/tmp/cc1.s:9: Error: unknown mnemonic `ldapr'", "assembler", "unknown mnemonic *", True),
        ("a.c:(.text+0xf): undefined reference to `f'", "linker", "undefined reference to *", True),
        (
            "/usr/bin/ld: a.c:(.text+0xf): undefined reference to `__atomic_load_16'\n"
            "collect2: error: ld returned 1 exit status",
            *("linker", "undefined reference to '__atomic_load_16'", True),
        ),
    ],
)
def test_each_kind(log, kind, signature, is_fatal):
    (failure,) = find_failures(log)
    assert (failure.kind, failure.signature, failure.is_fatal) == (kind, signature, is_fatal)


@pytest.mark.parametrize("damage", LOG_DAMAGE)
def test_the_chain_is_the_librarys_part_innermost_first(damage):
    (failure,) = find_failures(DAMAGE[damage](through_string()))
    string = "std::basic_string"
    assert failure.chain == (
        "std::char_traits::copy",
        f"{string}::_S_copy",
        f"{string}::_M_replace",
    )
    assert (failure.header, failure.compiling) == ("char_traits.h", "label")


def test_a_comment_that_bugzilla_wrapped_reads_as_the_log_does():
    (wrapped,) = failures_in_comment(DAMAGE["mail"](through_string()))
    (whole,) = find_failures(through_string())
    assert (wrapped.signature, wrapped.chain) == (whole.signature, whole.chain)


def test_what_stopped_the_build_comes_first_and_repeats_are_folded():
    failures = find_failures(UNUSED + UNUSED.replace("'x'", "'y'") + "b.c:1:1: error: no way\n")
    assert [(each.kind, each.count) for each in failures] == [("error", 1), ("warning", 2)]


@pytest.mark.parametrize(
    "log",
    [
        "conftest.c:9:1: error: unknown type name 'choke'",
        "a.c:3:9: error: use of undeclared identifier 'x'\n1 error generated.",
        "error: could not download the index",
        load("verifier")[1],
    ],
)
def test_no_failure_of_gcc(log):
    assert find_failures(log) == []


@pytest.mark.parametrize(
    ("message", "is_plain"),
    [
        ("expected ';' before 'return'", True),
        ('missing ";"', True),
        ("zlib.h: No such file or directory", True),
        ("expected unqualified-id before '[' token", False),
    ],
)
def test_a_plain_mistake(message, is_plain):
    (failure,) = find_failures(f"a.cc:1:1: error: {message}")
    assert bool(plain_mistake(failure)) is is_plain


@pytest.mark.parametrize(
    ("sentence", "helps"),
    [
        ("It works with -fno-tree-vrp.", True),
        ("It happens only at -O2 and above.", True),
        ("As a workaround, spell out the type.", True),
        ("Adding -fno-tree-vrp does not help.", False),
        ("The test passes with -fno-ipa-sra.", True),
        ("It works with clang 17: clang -Wall -std=c++20 a.cc", False),
        ("Clang compiles fine with -O2.", False),
        ("Unlike with Clang, the workaround is to use -O1.", True),
        ("The ABI passes A by value, which is slow at -O3.", False),
        ("It compiles ok with -O2 for gcc-9.", False),
        ("It works on other platforms with -O2.", False),
        ("Is there a workaround for this?", False),
        ("It goes away with the patch from comment 3.", False),
    ],
)
def test_a_workaround(sentence, helps):
    assert list(workarounds_in(f"Confirmed. {sentence}")) == [sentence] * helps
