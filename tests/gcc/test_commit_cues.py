"""In the messages, @ stands for another revision. The bug is PR4242."""

import pytest

from bugarchive.gcc.commits import commit_from_message
from bugarchive.gcc.revisions import Revision

ENTRY = "\n\n\tPR c++/4242\n\t* frob.cc (frob_widget): Return early."
TEST_ENTRY = "\n\n\tPR c++/4242\n\t* g++.dg/frob1.C: New test."

CULPRITS = """
Since @ we fold the initializer too early.
This regressed with @.
The following testcase ICEs since @, because the operand may be null.
In @ I changed frob_widget to look through references, but that's wrong for bit-fields.
My change in @ caused us to lose the qualifiers.
My @ patch assumed that the type is complete.
@ made us instantiate the pattern eagerly, which breaks here.
@ removed the call to mark_used, so we no longer emit the function.
The problem was introduced by @.
This is a regression from @.
This ICE started with my @.
We started rejecting this with @.
The assert I added in @ fires on this valid code.
Here we trip on the assert added by @.
The check that @ added forgot about lambdas.
After @, the callee can be a bare FUNCTION_DECL.
Before @ we'd return early here.
Prior to @, this was accepted.
As of @ we no longer strip the typedef.
When implementing P1234 in @, I missed this case.
When I moved the check in @ I forgot about packs.
I broke this in @.
I got this wrong in @.
Fix a thinko in @.
This is fallout from @.
The fix for PR4000 in @ was too broad.
The PR4000 fix (@) doesn't handle pointers.
The @ change to tsubst exposed a latent issue in frob_widget.
Commit @ ("c++: frob faster") inadvertently dropped the flag.
Ever since @, frob_widget has been called twice.
This broke when @ switched to the new hash.
The crash is due to @, which stopped setting the flag.
With @ we now try to evaluate the operand.
With my change @, we end up with a null type.
Jason's @ taught tsubst to look through these, and we crash.
@ wasn't careful enough about dependent types.
My patch for PR4000 (@) overlooked unions.
The code added in @ doesn't expect a TEMPLATE_DECL.
This patch corrects an oversight in @.
Fixes: @
The optimization from @ is invalid for volatile objects.
It turns out that @ went too far.
Nathan introduced this assertion as part of @.
This used to work until @.
In @, we began to defer the parsing of such initializers.
"""
BYSTANDERS = """
This is similar to @.
Like @, but for pointers.
As in @, we have to look through the reference.
This is a backport of @.
This does for unions what @ did for structs.
This patch extends the approach of @ to variables.
Now that @ is in, we can use the new hook.
Since @ we can simply call frob_widget.
The workaround has been unnecessary since @.
@ already handles the scalar case.
@ fixed a similar problem for functions.
See @ for the details.
Tested on x86_64-linux with @.
Bootstrapped on top of @.
This depends on @.
The fix is to use the helper added in @.
We can use the predicate that @ introduced.
Fixed by using the flag added in @.
This follows the precedent of @.
So do the same thing as @.
The first testcase was fixed by @, but the second still crashes.
On trunk this was fixed differently by @, which is too invasive for the branch.
The bug has been latent on trunk since @.
This went latent with @.
The ICE was hidden by @.
I made the same change to frob_gadget in @.
Unlike @, this leaves the mangling alone.
It is not caused by @.
This patch moves the check added by @ into a helper, and calls it for lambdas.
"""
CREDITS = """
Fixed by @.
This was fixed by @.
This got fixed with @.
This PR was fixed by my @.
This has been fixed since @.
The ICE was fixed by the patch for PR4000, @.
Fixed by the PR4000 fix (@).
We accept this since @.
We correctly reject this testcase ever since @.
We no longer ICE on this after @.
This compiles since @.
This started working with @.
This stopped crashing with @.
The ICE went away with @.
@ fixed this too.
@ happened to fix this PR as well.
Jason's @ fixed this, but added no test for it.
This was incidentally resolved by @.
It was fixed on the trunk with @, so just add the testcase.
Already fixed in @.
This one was fixed in GCC 11 by @.
This testcase has been accepted since @.
The following testcase got fixed by the @ change.
Since @, we emit the right diagnostic.
Add a test for this PR, which @ fixed.
The fix for PR4000 in @ also fixed this one.
Started with r9-100, fixed by @.
This was broken by r9-100 and has been fixed by @.
This ICEd until @.
We used to crash on this before @.
The bug was fixed as a side effect of @.
"""


def roles(message):
    commit = commit_from_message(message.replace("@", "r12-3456"), Revision("r14-100"), "master")
    return {mention.revision.name: mention.role for mention in commit.mentions_for(4242)}


@pytest.mark.parametrize("words", CULPRITS.strip().split("\n"))
def test_a_fix_names_its_culprit(words):
    assert roles(f"c++: Mend it [PR4242]\n\n{words}{ENTRY}")["r12-3456"] == "caused"


@pytest.mark.parametrize("words", BYSTANDERS.strip().split("\n"))
def test_a_fix_names_other_commits(words):
    assert roles(f"c++: Mend it [PR4242]\n\n{words}{ENTRY}").get("r12-3456") != "caused"


@pytest.mark.parametrize("words", CREDITS.strip().split("\n"))
def test_a_test_names_the_fix(words):
    assert roles(f"c++: Add a test [PR4242]\n\n{words}{TEST_ENTRY}")["r12-3456"] == "fixed"


def test_a_copied_summary_names_the_culprit():
    message = f"re PR c++/4242 (ICE in frob_a_rather_long_name, at cp/frob.c:945 since @){ENTRY}"
    assert roles(message) == {"r12-3456": "caused"}


def test_the_culprit_is_that_of_the_bug_in_the_subject():
    message = f"c++: Mend it [PR4000]\n\nThis regressed with @.\n\n\tPR c++/4000{ENTRY}"
    assert roles(message) == {"r12-3456": "mentioned"}
