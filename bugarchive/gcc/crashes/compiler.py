"""Which GCC wrote a log: its version and target, where the log lets them slip."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

VERSION = r"(?P<version>\d{1,2}\.\d{1,2}(?:\.\d{1,2})?)"
SERIES = r"(?P<version>\d{1,2}(?:\.\d)?)"
VENDOR = r"\([^\n()]{1,80}(?:\([^\n()]{1,40}\)[^\n()]{0,40})?\)"
# 13.2.1 20230801 (Red Hat 13.2.1-4)        13.2.1 20240206 [revision 67ac78caf3]
DATED = rf"{VERSION}(?:-\w{{1,10}})?(?: \d{{8}})?(?: {VENDOR}| \[[^\n\]]{{1,80}}\]){{0,3}}"
# 14.2.0-8        13.2.1_p20240210        13.2.1+git7813-1.1
PACKAGED = rf"(?P<banner>{VERSION}(?:[-_+~][\w.+~-]{{1,40}})?)"
# The names under which a driver prints its --version. Binutils and Clang print theirs alike.
DRIVERS = ("gcc", r"g\+\+", r"c\+\+", "cc", "gfortran", "Fortran")
DRIVER_SUFFIX = r"(?:-[\w.]{1,10})?(?:\.exe)?"
TRIPLE = r"([a-z]\w{1,15}(?:-[a-z][\w.]{0,20}){1,3})"
# Most trusted first. Each begins with plain text, which keeps the search of a long log quick.
VERSION_SIGNS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"GNAT BUG DETECTED=*\+\s[^\n]{{0,60}}?\| (?P<banner>{VERSION}(?: \d{{8}})?)",
        rf"gcc[ -][Vv]ersion {DATED}(?<!compatibility\))(?![\d.]| \(?[Cc]ompatib| \w+ \w*compat)",
        rf"GNU (?:C|Fortran)[+\d]{{0,4}} {VENDOR} version {VERSION}(?: \d{{8}})?",
        *(rf"{name}{DRIVER_SUFFIX} (?P<banner>{VENDOR} {DATED})" for name in DRIVERS),
        rf"\(GCC\) {DATED}",
        rf"GCC: {VENDOR} {DATED}",
        rf"compiler identification is GNU (?P<banner>{VERSION})",
        rf"for the host machine: [^\n(]{{1,200}}\(gcc (?P<banner>{VERSION})",
        rf"/gcc/(?:[\w.-]{{3,40}}/)?(?P<banner>{VERSION})(?:_\d)?/",
        rf"/include/c\+\+/(?P<banner>{VERSION})/",
    )
)
# What a package manager installed. A build root may hold several, and then this tells nothing.
PACKAGE_SIGNS = tuple(
    re.compile(pattern)
    for pattern in (
        # gcc-14_14.2.0-8     Setting up gcc-14 (14.2.0-8)     gcc13-13.2.1+git7813     gcc@12.3.0
        # gcc-c++-13.2.1-4.fc39     gcc  x86_64  14.2.1-3.fc41     sys-devel/gcc-13.2.1_p20240210
        r"gcc(?<!libgcc)(?:-c\+\+|-gfortran|-?\d{1,2})?(?:[_@-]=?| \(| +(?:[a-z]\w+ +)?(?=\S+-\d))"
        rf"(?=\d+\.\d+\.\d){PACKAGED}",
        rf"g\+\+(?:-\d{{1,2}})?(?:_| \(){PACKAGED}",
        rf"sys-devel/gcc: +{PACKAGED}",
    )
)
SERIES_SIGNS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"/usr/share/doc/gcc-{SERIES}/README",
        rf"/gcc/[\w.-]{{3,40}}/{SERIES}/",
        rf"/include/(?:c\+\+/|g\+\+-v){SERIES}/",
        rf"/gcc-(?:bin/|toolset-){SERIES}/",
        *(rf"{name}-{SERIES}(?=: | +-)" for name in ("gcc", r"g\+\+", "gfortran")),
    )
)
TARGET_SIGNS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"Target: (?:{TRIPLE}|(avr|msp430|mingw32)\b)",
        rf"GNAT BUG DETECTED=*\+\s[^\n]{{0,120}}?\({TRIPLE}\)",
        rf"/gcc(?:-cross)?/(?:{TRIPLE}|(avr|msp430|mingw32))/\d",
    )
)
# xtensa-esp32-elf-gcc -Os        avr-g++: error
CROSS_DRIVER = re.compile(r"-(?:gcc|g\+\+|c\+\+|gfortran)(?:-[\d.]+)?(?:\.exe)?[ :]")
DRIVERS_PREFIX = re.compile(r"(?<![\w.-])[a-z]\w{1,15}(?:-[a-z][\w.]{0,20}){0,3}$")
SYSTEM = re.compile(r"-(?:elf|linux|none|eabi|rtems|w64)")
MOST_DRIVERS_TRIED = 20
# What Meson, sbuild, configure and rpmbuild say that they build for.
BUILD_SIGNS = tuple(
    re.compile(pattern)
    for pattern in (
        r"Host machine cpu family: (\w{2,20})",
        r"Host Architecture: (\w{2,20})",
        rf"checking host system type\.\.\. {TRIPLE}",
        r"Building for target (?!noarch)(\w{2,20})",
    )
)
# The names of one architecture in triples, in Bugzilla's Target field and under gcc/config/.
ARCHITECTURES = {
    "x86": r"x86|i[3-7?]86|amd64|x32",
    "aarch64": r"aarch64|arm64",
    "arm": r"arm(?!64)|thumb",
    "powerpc": r"powerpc|ppc|rs6000",
    "riscv": r"risc-?v|rv32|rv64",
    "s390": r"s390",
    "mips": r"mips",
    "sparc": r"sparc",
    "loongarch": r"loongarch",
    "hppa": r"hppa|pa\b",
    "sh": r"sh[1-4]?a?\b",
    "gcn": r"amdgcn|gcn",
    **{name: name for name in ("alpha", "avr", "bpf", "cris", "ia64", "m68k")},
    **{name: name for name in ("msp430", "nvptx", "vax", "xtensa")},
}
ARCHITECTURE = re.compile(
    r"\b(?:" + "|".join(f"(?P<{name}>{names})" for name, names in ARCHITECTURES.items()) + ")",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Compiler:
    """The GCC that a log names. `banner` is `version` with its date and vendor, as printed."""

    version: str | None = None
    target: str | None = None
    banner: str | None = field(default=None, compare=False)


class CompilerReader:
    """Reads a log in pieces, and keeps the most trusted sign of the version and of the target."""

    def __init__(self) -> None:
        self._stated, self._series = _FirstSign(VERSION_SIGNS), _FirstSign(SERIES_SIGNS)
        self._target, self._build = _FirstSign(TARGET_SIGNS), _FirstSign(BUILD_SIGNS)
        self._packages: dict[str, str] = {}
        self._driver: str | None = None

    def feed(self, text: str) -> None:
        self._stated.feed(text)
        if not self._stated.found:
            self._series.feed(text)
            for found in (each for sign in PACKAGE_SIGNS for each in sign.finditer(text)):
                if len(self._packages) < MOST_DRIVERS_TRIED:
                    self._packages.setdefault(found["version"], found["banner"])
        self._target.feed(text)
        if not (self._target.found or self._driver):
            self._driver = _cross_driver(text)
            self._build.feed(text)

    def compiler(self) -> Compiler:
        version, banner = self._version()
        return Compiler(version, self._target.text or self._driver or self._build.text, banner)

    def _version(self) -> tuple[str | None, str | None]:
        if self._stated.is_contradicted:  # Any of several compilers may be the one that failed.
            return None, None
        if stated := self._stated.found:
            return stated["version"], stated.get("banner") or stated["whole"]
        series = self._series.found.get("version")
        fitting = [each for each in self._packages if not series or each.startswith(f"{series}.")]
        return (fitting[0], self._packages[fitting[0]]) if len(fitting) == 1 else (series, series)


class _FirstSign:
    """The first find of the most trusted of some signs, in a text that comes in pieces.

    It `is_contradicted` once the same sign has given another version.
    """

    def __init__(self, signs: tuple[re.Pattern[str], ...]) -> None:
        self._better = signs
        self._sign: re.Pattern[str] | None = None
        self.found: dict[str, str] = {}
        self.text: str | None = None
        self.is_contradicted = False

    def feed(self, text: str) -> None:
        for rank, sign in enumerate(self._better):
            if found := sign.search(text):
                self.found = {"whole": found[0], **found.groupdict()}
                self.text, self._better = found[found.lastindex or 0], self._better[:rank]
                self._sign, self.is_contradicted = sign, False
                break
        if self._sign and not self.is_contradicted and (first := self.found.get("version")):
            versions = (each["version"] for each in self._sign.finditer(text))
            self.is_contradicted = any(
                each.split(".")[:2] != first.split(".")[:2] for each in versions
            )


def compiler_in(text: str) -> Compiler:
    reader = CompilerReader()
    reader.feed(text)
    return reader.compiler()


@lru_cache(maxsize=2048)
def architectures_in(targets: str | None) -> frozenset[str]:
    """ "x86_64-*-*, ppc64le" is {"x86", "powerpc"}."""
    return frozenset(found.lastgroup or "" for found in ARCHITECTURE.finditer(targets or ""))


def _cross_driver(text: str) -> str | None:
    for driver in islice(CROSS_DRIVER.finditer(text), MOST_DRIVERS_TRIED):
        prefix = DRIVERS_PREFIX.search(text[max(driver.start() - 100, 0) : driver.start()])
        if prefix and (ARCHITECTURE.match(prefix[0]) or SYSTEM.search(prefix[0])):
            return prefix[0]
    return None
