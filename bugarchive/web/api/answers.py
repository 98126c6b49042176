"""The answer as JSON, for a bug and for each result of a match."""

from ninja import Field, Schema

from bugarchive.archive.models import Bug
from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.gcc.answer.wording import Answer, Standing
from bugarchive.links import citation_path, git_url


class CitationOut(Schema):
    text: str
    url: str = Field(description="The comment, commit or bug that shows it")


class PickOut(Schema):
    revision: str
    hash: str | None
    url: str = Field(description="The patch")


class FalloutOut(Schema):
    id: int
    blames: str = Field(description="The commit to pick")
    cherry_pick: list[str] = Field(description="That bug's own fix, where one stands")


class AnswerOut(Schema):
    standing: Standing = Field(description="Your compiler against this bug and its fix")
    affected: bool | None
    text: str
    because: list[CitationOut]
    cherry_pick: list[str] = Field(description="In order, and only those that the version lacks")
    picks: list[PickOut] = Field(description="The same commits, with their hashes")
    command: str | None = Field(description="Applies them in a clone of GCC")
    fix_caused: list[int] = Field(description="Bugs that blame them, their originals or backports")
    fallout: list[FalloutOut] = Field(description="The same bugs, with their own fixes")


def answer_out(answer: Answer, bug: Bug) -> AnswerOut:
    return AnswerOut(
        standing=answer.standing,
        affected=answer.affected,
        text=answer.text,
        because=[
            CitationOut(text=hide_addresses(each.text), url=citation_path(each, bug))
            for each in answer.because
        ],
        cherry_pick=[pick.label for pick in answer.cherry_pick],
        picks=[PickOut(revision=p.label, hash=p.hash, url=git_url(p)) for p in answer.cherry_pick],
        command=answer.command,
        fix_caused=[each.number for each in answer.fix_caused],
        fallout=[
            FalloutOut(
                id=each.number,
                blames=each.culprit.label,
                cherry_pick=[fix.label for fix in each.fixes],
            )
            for each in answer.fix_caused
        ],
    )
