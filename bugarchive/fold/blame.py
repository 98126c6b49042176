"""Whether a blame in a comment is for the bug that the comment is on."""

import re

from bugarchive.gcc.roles import RevisionMention, Role, mentions_in_comment

PR = r"(?:PR|bug)\ ?\#?(?:[\w+-]{1,25}/)?"
HISTORY_OF_A_BUG = re.compile(
    rf"""
    \b (?: caus(?:ed|es) | introduce[ds] | trigger(?:ed|s) | expose[ds] | broke | led\ to )
       \ {PR} (?P<harmed>[0-9]{{2,7}}) \b (?! ,?\ (?:and|as\ well\ as)\ this )  # R caused PR4242
    | \b (?<!and\ ) {PR} (?P<begun>[0-9]{{2,7}})                           # PR4242 began with R
       \ (?: started | starts | began | appeared | regressed | bisects )
       \ (?: with | in | at | from | after | to ) \b
    """,
    re.VERBOSE | re.IGNORECASE,
)


def blames_another_bug(mention: RevisionMention, number: int) -> bool:
    """True if the blame is gone once its sentence is read without the other bug's part."""

    def unless_ours(history: re.Match[str]) -> str:
        return history[0] if int(history["harmed"] or history["begun"]) == number else "."

    rest = HISTORY_OF_A_BUG.sub(unless_ours, mention.evidence)
    return rest != mention.evidence and not any(
        other.role == Role.CAUSED and other.revision.is_same(mention.revision)
        for other in mentions_in_comment(rest)
    )
