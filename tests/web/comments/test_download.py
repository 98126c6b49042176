import pytest

from tests.support.bugzilla import Thread

CODE = f"int frob (void); // {'it is the widget ' * 5}says ada@example.org"


def file_bug(archive, description, **options):
    thread = Thread(4242, "ICE in frob", component="middle-end", **options)
    thread.file("2026-03-16 09:00", description)
    archive.add(thread)


def test_a_block_is_a_rejoined_text_file(archive, client):
    file_bug(archive, f"This is it:\n\n{CODE}")
    response = client.get("/bugs/4242/c0/blocks/2")
    assert response.text == CODE.replace("ada@example.org", "ada at example dot org") + "\n"
    assert response["Content-Type"] == "text/plain; charset=utf-8"
    assert response["Content-Disposition"] == 'attachment; filename="pr4242-c0-2.c"'
    assert response["X-Content-Type-Options"] == "nosniff"


def test_an_address_stays_whole_in_a_string_and_nowhere_else(archive, client):
    code = 'char s[] = "ada@example.org"; /* "{0}" */\nchar q = \'"\'; // {0} "x"\n'
    file_bug(archive, code.format("bo@example.org"))
    assert client.get("/bugs/4242/c0/blocks/1").text == code.format("bo at example dot org")


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        ("program w\nend", "f90"),
        ("      PROGRAM W\nC     A REMARK\n      END", "f"),
        ("template <class T> T t;", "cc"),
        ("$ gcc w.c", "txt"),
    ],
)
def test_the_suffix_is_the_one_that_the_compiler_needs(archive, client, text, suffix):
    file_bug(archive, text)
    assert client.get("/bugs/4242/c0/blocks/1")["Content-Disposition"].endswith(f'.{suffix}"')


def test_a_bug_of_another_tracker(archive, client):
    file_bug(archive, "int a;", url="https://bugs.example.org/")
    response = client.get("/bugs/bugs.example.org/4242/c0/blocks/1")
    assert response["Content-Disposition"] == 'attachment; filename="bug4242-c0-1.c"'


@pytest.mark.parametrize(
    "path", ["4242/c0/blocks/0", "4242/c0/blocks/2", "4242/c1/blocks/1", "1/c0/blocks/1"]
)
def test_what_is_not_there(archive, client, path):
    file_bug(archive, "int a;")
    assert client.get(f"/bugs/{path}").status_code == 404
