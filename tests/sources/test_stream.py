import bz2
import gzip
import io
import lzma
import random
import tarfile
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bugarchive.sources import MAX_MESSAGE_BYTES, RawMessage, Unreadable, read_stream, unpacking
from bugarchive.sources.mbox import escape
from bugarchive.sources.stream import MAIL_UNPACKER, read_members
from bugarchive.sources.unpacking import zstd

from .mails import EXTRACT, mail, mbox, raw

POSTFIX = b"From ada@example.org  Mon Jun  2 09:15:07 2025\n"
PIPERMAIL = b"From robot at example.org  Mon Jun  2 09:15:07 2014\n"
PATCH = f"Try:\n\nFrom {'0a' * 20} Mon Sep 17 00:00:00 2001\nFrom: Bo <bo@example.org>\n"


def read(content):
    return list(read_members(MAIL_UNPACKER.read_stream(io.BytesIO(content), "box")))


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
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


def emlx(content):
    plist = b'<?xml version="1.0"?>\n<!DOCTYPE plist PUBLIC "x" "y">\n<plist>\n</plist>\n'
    return b"%-10d\n%s%s" % (len(content), content, plist)


def piped(content):
    return list(read_stream(io.BytesIO(content), "stdin"))


@pytest.mark.parametrize(
    "separator",
    [
        POSTFIX,
        PIPERMAIL,
        b"From - Mon Jun 02 09:15:07 2025\n",
        b"From 1780@xxx Mon Jun 02 09:15:07 +0000 2025\n",
        b"From ada@example.org Mon, 2 Jun 2025 09:15:07 +0200\n",
        b"From MAILER-DAEMON\n",
        b"From \n",
    ],
)
def test_separators_of_many_programs(separator):
    assert read(mbox(mail(1), mail(2), separator=separator)) == raw(mail(1), mail(2))


@pytest.mark.parametrize(
    "save",
    [
        lambda box: box,
        lambda box: box.replace(b"\n", b"\r\n"),
        lambda box: b"\xef\xbb\xbf\r\n\r\n" + box,
        lambda box: box.decode().encode("utf-16"),
        gzip.compress,
        lzma.compress,
        bz2.compress,
        zstd.compress,
        lambda box: zipped({"Mail/box": box, "Mail/box.msf": b"index", "__MACOSX/._box": b"\0"}),
        lambda box: lzma.compress(tarred({"./box.gz": gzip.compress(box)})),
        lambda box: zipped({"box": box.decode().encode("utf-16")}),
        lambda box: gzip.compress(gzip.compress(box)),
        lambda box: gzip.compress(box[:100]) + gzip.compress(box[100:]),
    ],
)
@pytest.mark.parametrize("reader", [read, piped])
def test_ways_to_save_a_file(save, reader):
    first = mail(1, "From me\n>From you\n")
    assert reader(save(mbox(escape(first), mail(2)))) == raw(first, mail(2))
    assert reader(save(first)) == raw(first)
    assert reader(save(EXTRACT)) == raw(EXTRACT)


@given(
    st.lists(st.lists(st.sampled_from(["From x", ">From x", "", "a" * 900, PATCH])), min_size=1),
    st.integers(1, 3000),
)
def test_chunk_borders_change_nothing(bodies, size):
    mails = [mail(n, "\n".join([*lines, "end\n"])) for n, lines in enumerate(bodies)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(unpacking, "CHUNK_BYTES", size)
        patch.setattr("bugarchive.sources.stream.TOP_BYTES", 100)
        assert read(mbox(*map(escape, mails))) == raw(*mails)


def test_pipermail_leaves_from_lines_unescaped():
    body = "One.\n\nFrom what I see: no.\n\nFrom Bo Tue Jun  3 10:00:00 2014\nhe says\n" + PATCH
    box = mbox(mail(1, body), mail(2, ">From me\n>>From you\n"), separator=PIPERMAIL)
    assert read(box) == raw(mail(1, body), mail(2, "From me\n>>From you\n"))


@pytest.mark.parametrize("envelope", [b"", POSTFIX])
def test_a_delivered_message_is_not_cut_at_its_from_lines(envelope):
    content = mail(1, "One.\n\nFrom here: two\nNote: three\n>From a quote\n\n" + PATCH)
    assert piped(envelope + content) == raw(content)


def test_a_message_without_a_from_line_is_never_an_mbox():
    content = mail(1, "See:\n\n" + mbox(mail(2)).decode() + "end\n")
    assert piped(content) == raw(content)


@pytest.mark.parametrize("reader", [read, piped])
def test_a_garbled_message_is_kept(reader):
    mails = mail(1), b"\xff\x00 not a header\n", mail(2)
    assert reader(mbox(*mails)) == raw(*mails)


def test_a_message_cut_short_does_not_swallow_the_next():
    box = POSTFIX + b"Subject: cut\n" + mbox(mail(2))
    assert read(box) == raw(b"Subject: cut\n", mail(2))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \r\n\n", "empty"),
        (gzip.compress(b"", mtime=0), "empty"),
        (b"Milk, eggs\n", "not an mbox"),
        (b"From here to there\nand back\n", "not an mbox"),
        (b"name: widget\nversion: 2\n", "not an mbox"),
        (b"\x89PNG" + bytes(20), "binary"),
        (b"7z\xbc\xaf\x27\x1c", "7z file; unpack"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "Outlook .msg"),
        (lzma.compress(mail(1))[:-30], "xz data is truncated"),
        (b"900\n" + mail(1), ".emlx file is truncated"),
        (EXTRACT.decode().encode("cp1252"), "line 7 is not UTF-8"),
        (EXTRACT.decode().encode("utf-16-le"), "UTF-16"),
        (EXTRACT.decode().encode("utf-16")[:-1], "UTF-16"),
        (gzip.compress(mail(1))[:-20], "truncated"),
        (b"\x1f\x8bnot gzip at all", "corrupt"),
    ],
)
def test_what_gives_no_mail_names_the_cause(content, cause):
    [item] = read(content)
    assert item.origin == "box"
    assert cause in item.reason


def test_an_extract_may_hold_a_stray_nul():
    assert read(EXTRACT + b"a\0b\n") == raw(EXTRACT + b"a\0b\n")


def test_latin_1_mail_is_left_for_its_headers_to_explain():
    content = mail(1) + b"caf\xe9\n"
    assert read(content) == raw(content)


@pytest.mark.parametrize("count", [6, 600])
def test_a_truncated_gzip_gives_its_whole_messages(count):
    mails = [mail(n, random.Random(n).randbytes(200).hex() + "\n") for n in range(count)]
    packed = gzip.compress(mbox(*mails))
    *whole, problem = read(packed[: len(packed) * 3 // 4])
    assert count // 2 <= len(whole) < count
    assert whole == raw(*mails[: len(whole)])
    assert f"truncated; nothing after message {len(whole)} " in problem.reason


def test_a_corrupt_member_keeps_the_members_before_it():
    packed = gzip.compress(mbox(mail(1), mail(2))) + gzip.compress(mbox(mail(3)))[:10] + b"\xff" * 9
    first, problem = read(packed)
    assert first == RawMessage(mail(1))
    assert "corrupt" in problem.reason


def test_an_oversized_message_is_passed_over_without_being_held():
    megabyte = gzip.compress(b"x" * 2**20, 1)
    packed = gzip.compress(mbox(mail(1), mail(2))) + megabyte * 120
    packed += gzip.compress(b"\n" + mbox(mail(3)))
    tracemalloc.start()
    items = read(packed)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    too_large = Unreadable("box, message 2", "the message is larger than the limit of 32 MB")
    assert items == [RawMessage(mail(1)), too_large, RawMessage(mail(3))]
    assert peak < 1.5 * MAX_MESSAGE_BYTES


def test_an_oversized_lone_message_is_refused():
    [problem] = piped(mail(1) + b"x" * MAX_MESSAGE_BYTES)
    assert "limit of 32 MB" in problem.reason


def test_a_gzip_bomb_is_refused():
    packed = gzip.compress(mbox(mail(1), mail(2))) + gzip.compress(b"x" * 2**22) * 2500
    first, problem = read(packed)
    assert first == RawMessage(mail(1))
    assert "expands more than the limit" in problem.reason


@pytest.mark.parametrize(
    "title",
    [
        b"Saved from the list\n",
        b"# My notes\n========\n\n\n",
        b"Saved: yesterday\n\n",
        b"[Bug c++/4242] Widget melts\n\n",
        b"From the list\n\n",
        b"https://lists.example.org/bugs/1/\n",
    ],
)
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_title_above_a_mail_or_an_mbox_is_dropped(title, newline):
    assert read((title + mail(1)).replace(b"\n", newline)) == raw(mail(1))
    assert read((title + mbox(mail(1), mail(2))).replace(b"\n", newline)) == raw(mail(1), mail(2))


def test_headers_pasted_into_an_extract_do_not_make_it_a_title():
    assert read(EXTRACT + mail(1)) == raw(EXTRACT + mail(1))


@pytest.mark.parametrize(
    "save",
    [
        emlx,
        lambda content: emlx(content.rstrip()),
        lambda content: emlx(content).replace(b"\n", b"\r\n"),
        lambda content: emlx(content)[:-20],
        lambda content: b"%d\n%s" % (len(content), content),
        lambda content: emlx(POSTFIX + content),
    ],
)
def test_apple_mail(save):
    content = mail(1, 'My input:\n<?xml version="1.0"?>\n<plist></plist>\nIt fails.\n')
    assert read(save(content)) == raw(content)


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_mail_programs_folders_in_an_archive(pack):
    pasted = mail(2, mbox(mail(9)).decode() + "end\n")
    files = {
        "tmp/Maildir/.gcc/cur/1725272100.M1.host:2,S": mail(1),
        "tmp/Maildir/new/1725272101.M2.host": POSTFIX + pasted,
        "tmp/Maildir/tmp/1725272102.M3.host": mail(9),
        "tmp/Maildir/dovecot-uidlist": b"3 V1",
        "new/box": mbox(mail(3), mail(4)),
        "gcc.mbox/1/Data/Messages/7.partial.emlx": emlx(mail(5)),
        "gcc.mbox/1/Data/Attachments/7/2/t.c": b"int i;",
        "gcc.mbox/Info.plist": b"<plist/>",
    }
    assert read(pack(files)) == raw(mail(1), pasted, mail(3), mail(4), mail(5))


def test_a_member_without_mail_is_named_and_the_next_is_read():
    problem, message = read(zipped({"a/notes.txt": b"Milk\n", "b.eml": mail(1)}))
    assert (problem.origin, message.origin) == ("box/a/notes.txt", "box/b.eml")
