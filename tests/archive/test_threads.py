"""Every form in which a thread was ever stored opens as the same thread."""

from base64 import b64decode
from datetime import UTC, datetime

import pytest

from bugarchive.archive.storage.compression import DAMAGE
from bugarchive.archive.storage.threads import pack_thread, unpack_comments, unpack_thread
from bugarchive.bugmail.notification import Attachment, Change, DependencyNotice, Person
from bugarchive.errors import UserError
from bugarchive.fold.thread import BugThread, MarkerState, ThreadComment, ThreadEntry
from bugarchive.gcc.blocks import Block, Kind

ADA = Person("ada@example.org", "Ada Quill")
NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
CLOSED = (Change("status", "NEW", "RESOLVED", ADA),)
BLOCKS = (Block(Kind.PROSE, 0, 1), Block(Kind.CODE, 1, 2))
FIRST = ThreadComment(0, "c0", ADA, NOON, "Café:\nint x;", BLOCKS, Attachment(5, "t.c", True))
SECOND = ThreadComment(None, "u1", None, None, "", ())
THREAD = BugThread(
    (
        ThreadEntry(NOON, ADA, True, CLOSED, (FIRST,), (), ("ab", "cd")),
        ThreadEntry(None, None, False, (), (SECOND,), (DependencyNotice(9, None, CLOSED),), ()),
    ),
    (MarkerState(None, None), MarkerState(NOON, ("13", "14"))),
)
FORMAT_2 = b64decode(
    "AnhepZE9C8IwEIb/itx8lKRa6seiaDdRVNAhZohtlEJsS5tAf76XFEQnB5cj73289yQRQvA0jSdJPGUMBahCLXWvno3R"
    "Ud0+AGFVqNHBlcaARNs6jUJAZ5V1HRV32YXiMTvtt+dsA78MpKRphpCzn634gQVrdb86xvRsfq3Kyo76Bc0LaNq604AM"
    "OflCXhckOMZ+S4JgoxwCsfQJ36FuBJsX4HXljMEQ7sp0dCuPFjQ4DkNlkLRKhmOgnw3Zvx4h8AS39xoSX//Ax4TKJ4Qq"
    "5Qt5Q4AZ"
)
FORMAT_3 = b64decode(
    "Ayi1L/1kqQE1CwCGlEg1cGtz/P//qlDEr2CmYbu7a2uLpvyFGn9m01sK31KkVaHdUsq0VPRXSKiJit4R71//b3kczQY5"
    "ADoAOwCTKeiNphmriLl8FFVVvCAm3Aoilzy3qVKKV5bkjSdwc8e/1272OpTShK4FF0NA3HJvnuw9Vjvd6wRbpZS9uCOA"
    "WqUUnNxFqkvymp3n83a6lBR+DJaJhgcJS8TX3s0chcUh1F5BpVfvL8v2u648YjiMz/sU0y1vj5HG5+VjByk2NGm0Vqzw"
    "vTcCLijI1rIGgMSbwg0kifjTanGg7DOQVlKHsJnYGQcORCMML3DYjdsGFa2gomX3vUrfdTjjc53sq2cqSw+7nMpSXu8J"
    "fC6WcSvXxT5uQ01iLXuf+N/lh73DaOm8cOD0DhgAOgsYEgPU5Gh9y3wjAP/uxKARx7DEWGakZ/mUNvE094KMQDC78QLk"
    "lnZZbpvtu8VwsGSTMLtvMxbjrCR/rBmiKp61Pw=="
)
STORED = {"1": FORMAT_2[1:], "2": FORMAT_2, "3": FORMAT_3, "today": pack_thread(THREAD)}


@pytest.mark.parametrize("as_read", [bytes, lambda stored: memoryview(stored).cast("c")])
@pytest.mark.parametrize("form", STORED)
def test_a_stored_thread_opens(form, as_read):
    """PostgreSQL gives a view of characters. A repr also tells a Kind from its text."""
    assert repr(unpack_thread(as_read(STORED[form]))) == repr(THREAD)
    assert list(unpack_comments(as_read(STORED[form]))) == [FIRST, SECOND]


def test_a_later_format_asks_for_an_upgrade():
    with pytest.raises(UserError, match="upgrade"):
        unpack_thread(b"\x04" + FORMAT_3[1:])


def test_damage_is_never_read_as_another_thread():
    with pytest.raises(DAMAGE):
        unpack_thread(pack_thread(THREAD)[:-4] + bytes(4))
