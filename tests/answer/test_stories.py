"""Each story's answers, from the API, and the same in the search index."""

import re

from tests.answer.stories import STORIES, told

STANDINGS = {
    "fixed": {"has-fix"},
    "affected": {"lacks-fix", "not-fixed"},
    "predates": {"predates-bug"},
    "unsure": {"unknown"},
}


def faults_of(story, client):
    number = story["bug"]

    def ask(version=""):
        return client.get(f"/api/bugs/{number}", {"gcc": version}).json()

    for version, truth in story["gcc"].items():
        bug = ask(version)
        answer = bug["answer"]
        right = STANDINGS[truth.rstrip("?")] | ({"unknown"} if truth.endswith("?") else set())
        if answer["standing"] not in right:
            yield f"{version} is {truth}, not {answer['standing']}: {answer['text']}"
        if answer["standing"] != "unknown" and not answer["because"]:
            yield f"{version} is given no reason"
        found = client.get("/api/search", {"q": f'affects:"{version}" id:{number}'}).json()
        if found["total"] != (answer["affected"] is True):
            yield f"affects:{version} disagrees"
        series = re.match(r"4\.\d|\d*", version)[0]
        states = {row["state"] for row in bug["branches"] if row["branch"] == series}
        if answer["standing"] == "has-fix" and states - {"fixed", "works"}:
            yield f"{version} has the fix, but its branch is {states}"
    yield from wrong_lists(story, ask)


def wrong_lists(story, ask):
    for key in {"caused_by", "fixed_by"} & story.keys():
        if sorted(ask()[key]) != sorted(story[key]):
            yield f"{key} is {ask()[key]}"
    for key in {"cherry_pick", "fix_caused"} & story.keys():
        for version, wanted in story[key].items():
            if (got := ask(version)["answer"][key]) != wanted:
                yield f"{key} for {version} is {got}"


def test_every_story_gets_its_answers(each_engine, archive, client):
    archive.add(*told())
    faults = [f"{s['bug']} {s['name']}: {fault}" for s in STORIES for fault in faults_of(s, client)]
    assert not faults, "\n".join(faults)
