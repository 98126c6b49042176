"""How raw mail is compressed. A packed message is a format byte and a Zstandard frame."""

import sys
import zlib

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

FORMAT = b"\x02"
# Format 1 is a zlib stream, with the same dictionary.
FORMAT_1 = b"\x01"
DAMAGE = (zlib.error, zstd.ZstdError)
"""What opening a packed message raises if it is not as it was written."""

# Half of a bugmail is boilerplate that one message is too short to teach. Stored mail needs
# these exact bytes to open: never edit them, but add another format byte.
DICTIONARY = b"""\
ARC-Seal: i=1; a=rsa-sha256; d=sourceware.org; s=key; cv=none; b=
ARC-Message-Signature: i=1; a=rsa-sha256; c=relaxed/simple; h=DKIM-Signature:From:To:Subject:Date
Authentication-Results: sourceware.org; dmarc=none (p=none dis=none) header.from=gcc.gnu.org
DKIM-Filter: OpenDKIM Filter v2.11.0 sourceware.org
DKIM-Signature: v=1; a=rsa-sha256; c=relaxed/relaxed; d=gcc.gnu.org; s=default; bh=
X-BeenThere: gcc-bugs@gcc.gnu.org
X-Mailman-Version: 2.1.30
Precedence: list
List-Id: Gcc-bugs mailing list <gcc-bugs.gcc.gnu.org>
List-Unsubscribe: <https://gcc.gnu.org/mailman/options/gcc-bugs>,
 <mailto:gcc-bugs-request@gcc.gnu.org?subject=unsubscribe>
List-Archive: <https://gcc.gnu.org/pipermail/gcc-bugs/>
List-Post: <mailto:gcc-bugs@gcc.gnu.org>
List-Help: <mailto:gcc-bugs-request@gcc.gnu.org?subject=help>
You are receiving this mail because:
Please submit a full bug report, with preprocessed source (by using -freport-bug).
Please include the complete backtrace with any bug report.
during GIMPLE pass: internal compiler error: Segmentation fault #include <
*** This bug has been marked as a duplicate of bug Created attachment
  --> https://gcc.gnu.org/bugzilla/attachment.cgi?id=3D&action=3Dedit
(In reply to from comment #
--- Comment #1 from GCC Commits <cvs-commit at gcc dot gnu.org> ---
The master branch has been updated by The releases/gcc-
https://gcc.gnu.org/g:

commit r
Author: Date:   gcc/ChangeLog:    gcc/testsuite/ChangeLog: New test.
    (cherry picked from commit
            Bug ID:
           Summary:
           Product: gcc
           Version:
            Status: UNCONFIRMED
          Keywords: ice-on-valid-code, missed-optimization, wrong-code
          Severity: normal
          Priority: P3
         Component: tree-optimization
          Assignee: unassigned at gcc dot gnu.org
          Reporter:
  Target Milestone: ---

 at gcc dot gnu.org> changed:

           What    |Removed                     |Added
----------------------------------------------------------------------------
             Status|UNCONFIRMED                 |NEW
         Resolution|---                         |FIXED
   Last reconfirmed|                            |
     Ever confirmed|0                           |1
      Known to fail|                            |
   Target Milestone|---                         |RESOLVED

Return-Path: <gcc-bugzilla@gcc.gnu.org>
Received: by sourceware.org (Postfix, from userid 48)
From: " at gcc dot gnu.org" <gcc-bugzilla@gcc.gnu.org>
To: gcc-bugs@gcc.gnu.org
Subject: [Bug c++/ Regression] ICE in
Date: +0000
X-Bugzilla-Reason: CC
X-Bugzilla-Type: changed
X-Bugzilla-Watch-Reason: None
X-Bugzilla-Product: gcc
X-Bugzilla-Component: middle-end
X-Bugzilla-Version: unknown
X-Bugzilla-Keywords:\x20
X-Bugzilla-Severity: normal
X-Bugzilla-Who:
X-Bugzilla-Status: NEW
X-Bugzilla-Resolution:\x20
X-Bugzilla-Priority: P3
X-Bugzilla-Assigned-To: unassigned at gcc dot gnu.org
X-Bugzilla-Target-Milestone: ---
X-Bugzilla-Flags:\x20
X-Bugzilla-Changed-Fields: bug_status resolution short_desc target_milestone
Message-ID: <bug--4@http.gcc.gnu.org/bugzilla/>
In-Reply-To: <bug--4@http.gcc.gnu.org/bugzilla/>
References: <bug--4@http.gcc.gnu.org/bugzilla/>
Content-Type: text/plain; charset="UTF-8"
Content-Transfer-Encoding: quoted-printable
X-Bugzilla-URL: http://gcc.gnu.org/bugzilla/
Auto-Submitted: auto-generated
MIME-Version: 1.0

https://gcc.gnu.org/bugzilla/show_bug.cgi?id=3D"""
# With a checksum, so that damage on disk is never read as other mail.
FRAME_OPTIONS: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 3,
    zstd.CompressionParameter.checksum_flag: 1,
}

_DICTIONARY = zstd.ZstdDict(DICTIONARY, is_raw=True).as_digested_dict
_PACKER = zstd.ZstdCompressor(options=FRAME_OPTIONS, zstd_dict=_DICTIONARY)


def compress(content: bytes) -> bytes:
    return FORMAT + _PACKER.compress(content, _PACKER.FLUSH_FRAME)


def decompress(packed: bytes | memoryview) -> bytes:
    if bytes(packed[:1]) == FORMAT_1:
        return zlib.decompressobj(zdict=DICTIONARY).decompress(packed[1:])
    return open_frame(packed[1:], zstd.ZstdDecompressor(_DICTIONARY))


def open_frame(frame: bytes | memoryview, opener: "zstd.ZstdDecompressor | None" = None) -> bytes:
    """One whole frame. `zstd.decompress` takes twice as long, as it looks for further ones."""
    opener = opener or zstd.ZstdDecompressor()
    content = opener.decompress(frame)
    if not opener.eof or opener.unused_data:
        raise zstd.ZstdError("the data does not end with its frame")
    return content
