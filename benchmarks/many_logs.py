"""Time `bugarchive match` on a rebuild's logs, against the archive in BUGARCHIVE_DATA.

python -m benchmarks.many_logs [--logs 400] [--megabytes 1] [--warnings 0.1]

The logs are invented build output. Each ends in a crash or a failure that a bug of the archive
shows, drawn at random, so that nearly every log costs a lookup of its own.
"""

import argparse
import gzip
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bugarchive.settings")
django.setup()

from bugarchive.archive.models import Bug, Crash, ReportedFailure  # noqa: E402

DRAWN_FROM = 5000
STEP = (
    "[{n:>4}s] [ 41%] Building CXX object src/CMakeFiles/core.dir/part{n}.cc.o\n"
    "[{n:>4}s] /usr/bin/g++ -DNDEBUG -I/build/src -I/build/src/internal -O2 -g -Wall -fPIC "
    "-std=gnu++17 -MD -MT part{n}.cc.o -o part{n}.cc.o -c /build/src/part{n}.cc\n"
)
WARNING = (
    "[{n:>4}s] /build/src/part{n}.cc: In function ‘int step{n}(int)’:\n"
    "[{n:>4}s] /build/src/part{n}.cc:{n}:9: warning: unused variable ‘v{n}’ [-Wunused-variable]\n"
    "[{n:>4}s]   {n} |     int v{n} = 0;\n[{n:>4}s]       |         ^~~\n"
)


def endings() -> list[str]:
    crashes = Crash.objects.filter(site__isnull=False).order_by("-pk")[:DRAWN_FROM]
    failures = ReportedFailure.objects.filter(kind__in=("warning", "error")).order_by("-pk")
    return [
        *(
            f"a.cc:1:2: internal compiler error: {row.message}\n"
            + "".join(f"0x8d03a4 {name}()\n\t???:0\n" for name in row.frames)
            for row in crashes
        ),
        *(
            f"a.cc:1:2: error: {row.message}" + (f" [-Werror={row.flag[2:]}]" if row.flag else "")
            for row in failures[:DRAWN_FROM]
        ),
    ]


def build_output(size: float, warnings: float, chance: random.Random) -> Iterator[bytes]:
    while size > 0:
        forms = STEP + WARNING * (chance.random() < warnings)
        yield (step := forms.format(n=chance.randrange(9999)).encode())
        size -= len(step)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--logs", type=int, default=400)
    parser.add_argument("--megabytes", type=float, default=1, help="of each log, unpacked")
    parser.add_argument("--warnings", type=float, default=0.1, help="the share of files with one")
    given, chance, ends = parser.parse_args(), random.Random(0), endings()
    output = b"".join(build_output(min(given.megabytes, 1) * 1e6, given.warnings, chance))
    packed = gzip.compress(output)
    with tempfile.TemporaryDirectory() as folder:
        for number in range(given.logs):
            ending = gzip.compress(f"{chance.choice(ends)}\n".encode())
            repeats = max(round(given.megabytes), 1)
            with Path(folder, f"{number}.log.gz").open("wb") as log:
                log.writelines([*[packed] * repeats, ending])
        command = [str(Path(sys.executable).with_name("bugarchive")), "match", folder]
        start = time.monotonic()
        run = subprocess.run([*command, "--json", "--gcc", "13.2"], capture_output=True, check=True)
        seconds, used = time.monotonic() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"{given.logs} logs of {given.megabytes:g} MB, {Bug.objects.count():,} bugs: "
        f"{len(json.loads(run.stdout)['groups'])} groups in {seconds:.1f} s, "
        f"{used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss >> 10} MB of memory"
    )


if __name__ == "__main__":
    main()
