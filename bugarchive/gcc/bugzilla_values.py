"""Values that GCC's Bugzilla offers. It gains more with time, so an archive's own count too."""

COMPONENTS = """
    ada algol68 analyzer boehm-gc bootstrap c c++ cobol d debug demangler diagnostics driver fastjar
    fortran gcov-profile go hsa inline-asm ipa java jit libbacktrace libcc1 libf2c libffi
    libfortran libgcc libgcj libgomp libitm libobjc libquadmath libstdc++ lto middle-end modula2
    objc objc++ other pch pending plugins preprocessor regression rtl-optimization rust sanitizer
    spam target testsuite translation tree-optimization web"""
KEYWORDS = """
    abi accepts-invalid alias assemble-failure build c++-lambda compile-time-hog deferred
    diagnostic documentation easyhack eh error-recovery ice-checking ice-on-invalid-code
    ice-on-valid-code inline-asm internal-improvement link-failure lto memory-hog meta-bug
    missed-optimization needs-bisection needs-reduction needs-source openacc openmp patch ra
    rejects-valid testsuite-fail visibility wrong-code wrong-debug"""
SEVERITIES = "blocker critical major normal minor trivial enhancement"

VALUES_BY_FIELD = {
    "component": COMPONENTS.split(),
    "keyword": KEYWORDS.split(),
    "severity": SEVERITIES.split(),
    "product": ["gcc", "classpath"],
}
OLD_SERIES = ("2.95", *(f"3.{n}" for n in range(5)), *(f"4.{n}" for n in range(11)))
# Trunk took the number 6 in 2015, and takes the next one each spring.
YEAR_OF_SERIES_ZERO = 2009


def series_until(year: int) -> list[str]:
    """The series that a marker can name in that year, the newest first."""
    return [*map(str, range(year - YEAR_OF_SERIES_ZERO, 4, -1)), *reversed(OLD_SERIES)]
