"""Bugs that stop a build without a crash, and logs of the same failures."""

from tests.support.bugzilla import Thread

BITS = "/usr/include/c++/13/bits"
STRING = "std::__cxx11::basic_string<_CharT, _Traits, _Alloc>"
OVERLAP = (
    "‘void* __builtin_memcpy(void*, const void*, long unsigned int)’ accessing "
    "9223372036854775810 or more bytes at offsets [2, 9223372036854775807] and 1 may overlap"
)


def through_string(caller="label", file="ui.cc", message=OVERLAP, flag="restrict"):
    """A warning deep in std::string, made fatal by -Werror."""
    return (
        "In function ‘static char* std::char_traits<char>::copy(char*, const char*, size_t)’,\n"
        f"    inlined from ‘static void {STRING}::_S_copy(_CharT*, size_type)’ "
        f"at {BITS}/basic_string.h:423:21,\n"
        f"    inlined from ‘void {STRING}::_M_replace(size_type, size_type)’ "
        f"at {BITS}/basic_string.tcc:532:22,\n"
        f"    inlined from ‘void {caller}()’ at {file}:8:5:\n"
        f"{BITS}/char_traits.h:431:56: error: {message} [-Werror={flag}]\n"
        "cc1plus: all warnings being treated as errors\n"
    )


def reporting(number, summary, log, filed="2023-09-01 09:00", **fields):
    bug = Thread(number, summary, **fields)
    bug.file(filed, f"This is what I get:\n\n{log}")
    return bug


def false_overlap(number=300):
    """Has a workaround, and is fixed on trunk for GCC 14 and on the branch for 13.3."""
    summary = "[13/14 Regression] Bogus warning when a literal is assigned"
    bug = reporting(number, summary, through_string("f", "t.cc"), keywords="diagnostic")
    bug.update("2023-09-02 09:00", "Confirmed. It goes away with -fno-tree-vrp.", status="NEW")
    bug.commit("2023-10-02 09:00", "r14-4400", "a1" * 20)
    bug.commit("2023-11-20 09:00", "r13-8100", "b" * 40, "releases/gcc-13", picked_from="a1" * 20)
    bug.update("2023-11-20 10:00", "Fixed.", status="RESOLVED", resolution="FIXED")
    return bug
