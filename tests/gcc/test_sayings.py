import pytest

from bugarchive.gcc.answer.sayings import read_sayings

SENTENCES = """
Fixed. | FIXED
Should be fixed now, thanks. | FIXED
Fixed on trunk so far. | FIXED trunk
Fixed on trunk, will backport to 13 later. | FIXED trunk
Fixed for GCC 14 but not for 13. | FIXED 14
Fixed for 13.3 and 14.1 by r14-100. | FIXED 13.3, FIXED 14.1
Fixed for 12.4+. | FIXED 12.4, FIXED
Also backported to the gcc-13 branch. | FIXED 13
Fixed on all active branches. | FIXED all
This is gone in 14.1. | FIXED 14.1
The fix is in GCC 9.3. | FIXED 9.3
The fix will be in 13.3. | FIXED 13.3
13.3 has the fix. | FIXED 13.3
Is this fixed in 14.2? |
It will be fixed in GCC 15. |
Hopefully somebody gets this fixed for 15. |
The first testcase is fixed. |
Fixed by the attached patch. |
It is fixed if I drop the template. |
I think this is a bug and should be fixed. |
This is done by LLVM, but not by GCC. |
The problem is solved by disabling optimizations. |
Like PR 4242, fixed in 13.3. |
Done. | FIXED
It was still present in CVS of Oct 12. | STILL_FAILS
Partially fixed. | STILL_FAILS
It still crashes. | STILL_FAILS
Still ICEs with 15.2 and trunk. | FAILS 15.2, FAILS trunk
Fixed on trunk, but 13.2 still crashes. | FIXED trunk, FAILS 13.2
This is not fixed in 14.2. | FAILS 14.2
It is still there on the release branches. |
A similar test still fails. |
GCC 12.3 ICEs too. | FAILS 12.3
Confirmed with 11.4, 12.3 and 13.2. | FAILS 11.4, FAILS 12.3, FAILS 13.2
It does not crash with 12.3. | WORKS 12.3
It fails with 16 threads. |
It crashes with clang 15. |
Works with gcc-10.4, fails with 11.1. | FAILS 11.1, WORKS 10.4
It works with 14.2 at -O1. |
With the patch, it works on trunk. |
It has been latent since GCC 9. | BEGAN 9
It crashes as far back as GCC 4.8. | FAILS 4.8
Not backporting. | NO_BACKPORT
Too risky for the branches. | NO_BACKPORT
I have not yet backported it. |
"""


@pytest.mark.parametrize("line", SENTENCES.strip().splitlines())
def test_what_a_sentence_says(line):
    sentence, _, expected = line.partition(" |")
    said = [f"{each.said.name} {each.version}".strip() for each in read_sayings(sentence)]
    assert ", ".join(said) == expected.strip()
