"""The quick ways through ordinary mail give what the general ones do."""

import pytest

from bugarchive.bugmail.dates import MONTH_NUMBERS, read_date
from bugarchive.bugmail.decoding import printable


@pytest.mark.parametrize("month", [*MONTH_NUMBERS, "SEP", "Xyz"])
def test_bugzillas_date_is_read_as_any_other(month):
    days = [
        f"Mon, {day} {month} {year}" for day in ("00", "01", "29", "31") for year in (2024, 2099)
    ]
    stamps = [f"{day} {clock}" for day in days for clock in ("00:00:00", "23:59:60", "24:00:00")]
    read = [read_date(f"{stamp} +0000") for stamp in stamps]
    assert read == [read_date(f"{stamp} +0000 (UTC)") for stamp in stamps]
    assert any(read) == (month != "Xyz")


def test_ascii_text_loses_the_same_characters_as_any_other():
    text = "".join(map(chr, range(128))) + "\x1b[01;31merror\x1b[m"
    assert printable(text) + "é" == printable(text + "é")
    assert printable(text).startswith("\t\n !") and printable(text).endswith("}~error")
