import bz2
import gzip
import io
import itertools
import lzma
import os
import random
import tarfile
import tracemalloc
import zipfile

import pytest

from bugarchive.sources.unpacking import Unpacker, UnpackError, Unreadable, zstd

COMPRESSORS = [gzip.compress, bz2.compress, lzma.compress, zstd.compress]
NOISE = random.Random(1).randbytes(40_000)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


class Pipe(io.BytesIO):
    def seekable(self):
        return False


def contents(members):
    """Each member's bytes, or else the reason as text."""
    found = {}
    for member in members:
        if isinstance(member, Unreadable):
            found[member.origin] = member.reason
            continue
        try:
            found[member.name] = member.file.read()
        except UnpackError as error:
            found[member.name] = str(error)
    return found


def unpack(packed, stream=io.BytesIO, **limits):
    return contents(Unpacker(**limits).read_stream(stream(packed), "x"))


@pytest.mark.parametrize("content", [b"", b"plain\n", b"PK is no zip", b"BZh9 is no bzip2"])
def test_a_plain_file_is_its_own_member(content):
    assert unpack(content) == {"x": content}


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_compressed_files_and_joined_ones(compress):
    assert unpack(compress(NOISE)) == {"x": NOISE}
    assert unpack(compress(b"")) == {"x": b""}
    assert unpack(compress(b"one ") + compress(b"two")) == {"x": b"one two"}


@pytest.mark.parametrize("stream", [io.BytesIO, Pipe])
@pytest.mark.parametrize(("outer", "inner"), list(itertools.product([zipped, tarred], repeat=2)))
def test_archives_nest_in_any_order(outer, inner, stream):
    nested = lzma.compress(inner({"./a": b"1", "b/c.gz": gzip.compress(NOISE)}))
    files = {"in": nested, "__MACOSX/in": b"", "b/.DS_Store": b"", "z\x1b": b"2"}
    expected = {"x/in/a": b"1", "x/in/b/c.gz": NOISE, "x/z": b"2"}
    assert unpack(outer(files), stream) == unpack(zstd.compress(outer(files))) == expected


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_the_methods_of_zip(method):
    assert unpack(zipped({"d/": b"", "d\\a": NOISE}, method)) == {"x/d/a": NOISE}


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_member_need_not_be_read_and_can_be_read_by_lines(pack):
    members = Unpacker().read_stream(io.BytesIO(pack({"a": NOISE, "b": b"1\n2\n"})), "x")
    next(members)
    assert list(io.TextIOWrapper(next(members).file)) == ["1\n", "2\n"]
    assert not list(members)


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("compress", COMPRESSORS)
def test_a_damaged_member_stops_nothing(pack, compress):
    found = unpack(pack({"a": compress(NOISE)[:-30], "b": zipped({"c": b"1"})[:-9], "d": b"2"}))
    assert "truncated" in found["x/a"]
    assert "zip data is truncated or corrupt" in found["x/b"]
    assert found["x/d"] == b"2"


def test_an_encrypted_member_is_named():
    packed = bytearray(zipped({"a": b"1", "b": b"2"}))
    packed[packed.index(b"PK\x01\x02") + 8] |= 1
    assert unpack(packed) == {"x/a": "it is encrypted; unpack it first", "x/b": b"2"}


@pytest.mark.parametrize("size", [1024, 1100, 1536, 9000])
def test_a_tar_that_is_cut_short_says_so(size):
    found = unpack(tarred({"a": b"1", "b": NOISE})[:size])
    assert found["x/a"] == b"1"
    assert "truncated" in found["x"]


@pytest.mark.parametrize("pack", [zipped, lambda files: gzip.compress(tarred(files)), tarred])
def test_any_damage_is_a_reason_and_no_crash(pack):
    files, chance = {"a": b"one\n" * 50, "b": bz2.compress(b"two")}, random.Random(2)
    for _ in range(400):
        packed = bytearray(pack(files))
        packed[chance.randrange(min(len(packed), 1600))] ^= 1 << chance.randrange(8)
        assert unpack(packed)


def test_a_damaged_second_stream_is_not_taken_for_the_end():
    assert "corrupt" in unpack(bz2.compress(b"one") + b"BZh9" + NOISE)["x"]


def test_the_limits():
    files = {name: bytes(2**20) for name in "abc"}
    assert len(unpack(zipped(files), max_bytes=3 * 2**20, max_members=3)) == 3
    found = unpack(zipped({"in": zipped(files), "z": b""}), max_bytes=2 * 2**20)
    assert found["x/in/a"] == files["a"]
    assert found["x"] == "it unpacks to more than the limit of 2 MB"
    assert "x/z" not in found
    assert unpack(tarred(files), max_members=2)["x"] == "it has more than the limit of 2 files"
    packed = b"deep"
    for _ in range(9):
        packed = gzip.compress(packed)
    assert "limit of 8 layers" in unpack(packed)["x"]


@pytest.mark.parametrize(
    "pack", [lambda data: zipped({"a": data}, zipfile.ZIP_BZIP2), lambda data: tarred({"a": data})]
)
def test_memory_does_not_grow_with_a_member(pack):
    packed = zstd.compress(pack(bytes(2**25)))
    tracemalloc.start()
    members = Unpacker().read_stream(io.BytesIO(packed), "x")
    size = sum(len(chunk) for member in members for chunk in member.chunks())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert size == 2**25
    assert peak < 2**23


def test_a_folder(tmp_path):
    files = {"b/c.zip": zipped({"d": NOISE * 9, "e": b""}), "a": b"1", "empty.zip": zipped({})}
    for name, content in (files | {".git/x": b"", "a~": b""}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    (tmp_path / "b/loop").symlink_to(tmp_path)
    (tmp_path / "broken").symlink_to(tmp_path / "gone")
    os.mkfifo(tmp_path / "pipe")
    progress = []
    found = contents(Unpacker(on_progress=progress.append).read_path(tmp_path))
    assert [(name.removeprefix(f"{tmp_path}/"), found[name]) for name in found] == [
        ("a", b"1"),
        ("b/c.zip/d", NOISE * 9),
        ("b/c.zip/e", b""),
        ("broken", "No such file or directory"),
        ("empty.zip", "the archive has no files"),
    ]
    assert sum(progress) == sum(map(len, files.values()))
