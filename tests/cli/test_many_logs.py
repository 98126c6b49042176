"""`match` on folders, archives and a running site."""

import bz2
import csv
import gzip
import io
import json
import lzma
import random
import shutil
import socket
import subprocess
import tracemalloc
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from bugarchive.matching.logs import BLOCK_CHARACTERS, read_log
from bugarchive.sources.unpacking import zstd
from tests.matching.bugs import FRAMES, backported, ice
from tests.matching.failing import false_overlap, reporting, through_string
from tests.support.bugzilla import write_mbox

KNOWN, UNKNOWN = ice(frames=FRAMES), ice("in lower_grid, at omp-low.cc:77")
MISTAKE = "a.c:3:1: error: expected ';' before 'return'\n"
FINE = "gcc -c a.c\na.c:3:9: warning: unused variable 'x' [-Wunused-variable]\n"
PACKERS = {"gz": gzip.compress, "xz": lzma.compress, "bz2": bz2.compress, "zst": zstd.compress}


@pytest.fixture
def logs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("logs/more").mkdir(parents=True)
    for ending, pack in PACKERS.items():
        log = ice(frames=FRAMES, source=f"{ending}.cc:9:1")
        Path(f"logs/more/known.{ending}").write_bytes(pack(log.encode()))
    Path("logs/new1").write_text(UNKNOWN)
    Path("logs/new2").write_text(UNKNOWN.replace(":77", ":79"), encoding="utf-16", newline="\r\n")
    Path("logs/overlap").write_text(through_string())
    Path("logs/fine").write_text(FINE)
    return "logs"


@pytest.fixture
def match(archive, capsys):
    archive.add(backported(100), false_overlap(300))

    def run(*arguments):
        call_command("match", *arguments)
        return capsys.readouterr().out

    return run


def rows(reply):
    return [
        (len(group["logs"]), group["kind"], group["verdict"], [r["id"] for r in group["results"]])
        for group in reply["groups"]
    ]


EXPECTED = [
    (4, "crash", "matches", [100]),
    (2, "crash", "no-match", []),
    (1, "warning", "matches", [300]),
]


@pytest.mark.parametrize("packing", [None, "zip", "xztar"])
def test_one_table_with_most_logs_first(match, logs, packing):
    path = shutil.make_archive("all", packing, base_dir=logs) if packing else logs
    reply = json.loads(match(path, "--json", "--gcc", "13.2"))
    assert (reply["logs"], rows(reply)) == (8, EXPECTED)
    assert reply["groups"][0]["results"][0]["answer"]["standing"] == "lacks-fix"
    assert reply["groups"][1]["signature"] == "in lower_grid, at omp-low.cc"
    assert [Path(name).name for name in reply["unexplained"]] == ["fine"]


def test_text_and_csv(match, logs):
    Path("=1+1").write_text(MISTAKE)
    text = match(logs, "--gcc", "13.2")
    assert "8 logs: 3 different failures, 2 of them known" in text
    assert "cherry-pick r13-8100" in text
    table = list(csv.DictReader(io.StringIO(match(logs, "=1+1", "--csv", "--gcc", "13.2"))))
    assert [(row["count"], row["bug"]) for row in table[:2]] == [("4", "100"), ("2", "")]
    assert "'=1+1" in [row["logs"] for row in table]


def test_one_packed_log_is_one_log(match, logs):
    assert json.loads(match("./logs/more/known.xz", "--json"))["results"][0]["id"] == 100


def test_an_unreadable_log_stops_nothing(match, logs):
    noise = random.Random(0).randbytes(50_000)
    Path("logs/cut.gz").write_bytes(gzip.compress(f"{UNKNOWN}{noise.hex()}".encode())[:-500])
    Path("logs/a.o").write_bytes(noise)
    reply = json.loads(match(logs, "absent", "--json"))
    assert [each["path"] for each in reply["unreadable"]] == ["logs/a.o", "logs/cut.gz", "absent"]
    assert "logs/cut.gz" in reply["groups"][1]["logs"]


def test_a_log_that_breaks_off_gets_no_all_clear(match, logs):
    Path("logs/cut.gz").write_bytes(gzip.compress(FINE.encode() * 200)[:-9])
    with pytest.raises(CommandError, match="truncated"):
        match("logs/cut.gz")
    assert json.loads(match(logs, "--json"))["unexplained"] == ["logs/fine"]


def test_each_compiler_gets_its_own_answer(match, tmp_path):
    for name in ("13.1.0", "13.2.0"):
        (tmp_path / f"{name}.log").write_text(f"gcc version {name} (GCC)\n{KNOWN}")
    reply = json.loads(match(*map(str, tmp_path.glob("*.log")), "--json"))
    assert sorted(group["gcc"] for group in reply["groups"]) == ["13.1", "13.2"]


def test_a_real_overflow_does_not_join_the_false_one(match, logs):
    real = "‘void* __builtin_memcpy(void*, const void*, long unsigned int)’ accessing 9 or more "
    real += "bytes at offsets [2, 7] and 1 may overlap"
    Path("real").write_text(through_string(message=real))
    reply = json.loads(match("logs/overlap", "real", "--json", "--gcc", "13.2"))
    assert {group["logs"][0]: group["verdict"] for group in reply["groups"]} == {
        "logs/overlap": "matches",
        "real": "similar",
    }


@pytest.mark.parametrize(
    ("log", "status"),
    [(KNOWN, 3), (UNKNOWN, 4), (KNOWN + UNKNOWN, 4), (MISTAKE, 5), ("Killed\n", 5), (FINE, 0)],
)
def test_exit_status(match, tmp_path, log, status):
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs/log").write_text(log)
    for path in ("logs", "logs/log"):
        try:
            match(str(tmp_path / path), "--exit-status", "--gcc", "13.2")
        except SystemExit as stop:
            assert stop.code == status
        else:
            assert status == 0


def test_memory_does_not_grow_with_the_log():
    block = FINE + f"g++ -c {'-Iinclude ' * 300} a.cc\n" * 80

    def peak(blocks):
        tracemalloc.start()
        reading = read_log(iter([*[block] * blocks, KNOWN]))
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert (reading.crashes[0].frames, reading.failures[0].count) == (FRAMES, blocks)
        return size

    assert peak(100) < 1.2 * peak(20)


def test_a_failure_across_the_end_of_a_block():
    fortran = "a.f90:3:9:\n\n    3 |  x = y\n      |      1\nError: Symbol 'y' has no type\n"
    log = fortran + KNOWN
    for place in range(0, len(log), 45):
        reading = read_log(["x" * (BLOCK_CHARACTERS - place - 1) + "\n" + log])
        assert (reading.crashes[0].frames, reading.failures[0].source) == (FRAMES, "a.f90:3")


def test_a_site_answers_as_its_archive_does(installation, match, logs, tmp_path):
    mails = [*backported(100).mails, *false_overlap(300).mails]
    installation.run("ingest", write_mbox(tmp_path / "mail", mails))
    site = installation.serve()
    for arguments in ([logs], [logs, "--json"], [logs, "--csv"], [f"{logs}/more/known.gz"]):
        local = match(*arguments, "--gcc", "13.2")
        assert "100" in local
        assert match(*arguments, "--gcc", "13.2", "--server", site) == local


def test_a_site_that_is_away_needs_no_archive(logs, settings, tmp_path):
    settings.DATA_DIR = tmp_path / "never made"
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(CommandError, match="cannot reach"):
            call_command("match", logs, "--server", f"http://127.0.0.1:{unused.getsockname()[1]}")
    with pytest.raises(CommandError, match="address of a site"):
        call_command("match", logs, "--server", "")
    assert not settings.DATA_DIR.exists()


PROJECT = {
    "Makefile": "CFLAGS = -O2 -Wall -Werror\nall: fine.o syntax.o bounds.o asm.o killed.o app\n"
    "killed.o:\n\tsh -c 'kill -9 $$$$'; exit $$?\napp: app.o\n",
    "fine.c": "int one(void) { return 1; }\n",
    "syntax.c": "int two(void) { int a = 2\n return a; }\n",
    "bounds.c": "int cells[4];\nint last_cell(void) { return cells[4]; }\n",
    "asm.c": 'void spin(void) { __asm__("frobnicate"); }\n',
    "app.c": "int absent(void);\nint main(void) { return absent(); }\n",
}


@pytest.mark.skipif(not (shutil.which("make") and shutil.which("gcc")), reason="needs make and gcc")
@pytest.mark.parametrize("colours", ["never", "always"])
def test_a_real_parallel_build(archive, tmp_path, capsys, colours):
    for name, text in PROJECT.items():
        (tmp_path / name).write_text(text)

    def make(*goals):
        command = ["make", "-k", "-j4", f"CC=gcc -fdiagnostics-color={colours}", *goals]
        merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.run(command, cwd=tmp_path, text=True, check=False, **merged).stdout

    # GCC writes a message in several pieces, which another job's output may come between.
    shown, log = make("bounds.o", "CC=gcc"), make("--output-sync=target")
    archive.add(reporting(7, "Bogus -Warray-bounds on the last cell", shown, keywords="diagnostic"))
    (tmp_path / "build.log").write_text(log)
    call_command("match", str(tmp_path / "build.log"), "--json")
    reply = json.loads(capsys.readouterr().out)
    failures = {failure["kind"]: failure for failure in reversed(reply["failures"])}
    assert [crash["cause"] for crash in reply["crashes"]] == ["killed"]
    assert set(failures) == {"error", "warning", "assembler", "linker"}
    assert (failures["error"]["verdict"], failures["error"]["results"]) == ("no-match", [])
    warning = failures["warning"]
    assert (warning["flag"], warning["results"][0]["id"]) == ("-Warray-bounds", 7)


def test_an_error_is_found_after_a_flood_of_warnings():
    (error, *_) = read_log([FINE * 40_000 + through_string() + FINE * 1000]).failures
    assert (error.flag, len(error.chain), error.is_fatal) == ("-Wrestrict", 3, True)


def test_a_message_inside_another_jobs_command_is_read():
    commands = "avr-gcc -O2 -c part.c -o part.o\n" * 1000
    reading = read_log([f"{commands}gcc -c b.c -o {UNKNOWN}{commands}gcc -c c.c -o {MISTAKE}"])
    assert (reading.crashes[0].function, reading.failures[0].source) == ("lower_grid", "a.c:3")
    assert reading.compiler.target == "avr"
