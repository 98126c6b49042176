import pytest

from benchmarks.unwrapping import tokens_of
from bugarchive.gcc.blocks import Kind, reflow, rejoin, split_blocks
from tests.gcc.blocks.wrapping import wrap

PATH = "/srv/build/toolchains/nightly/x86_64-pc-linux-gnu/source/gcc/frobnicate.cc"
WORDS = "the widget is frobbed " * 4
ARGUMENTS = ", ".join(f"argument_{n}" for n in range(8))


@pytest.mark.parametrize(
    ("kind", "typed"),
    [
        (Kind.CODE, f"int widget; // {WORDS}twice\nint other;"),
        (Kind.CODE, f'const char *s = "{WORDS}";'),
        (Kind.CODE, f"#define FROB(x) frob ({ARGUMENTS})\nint widget;"),
        (Kind.CODE, "#define FROB(x)" + " " * 70 + "\\\n  frob (x)"),
        (Kind.CODE, "#define FROB \\\n" + "  frob (x);".ljust(79) + "\\\n  frob (y)"),
        (Kind.CODE, f'# 1 "{PATH}"\nint widget;'),
        (Kind.CODE, f"  call frob ({ARGUMENTS})\nend"),
        (Kind.CODE, f"  n = 1 ! {WORDS}twice\nend"),
        (Kind.OUTPUT, "$ gcc" + " -fno-frobnicate" * 9 + " -O2"),
        (Kind.OUTPUT, f"{PATH}:12:3: error: {WORDS}twice\n{PATH}:13:3: note: here"),
        (Kind.BACKTRACE, f"0x9fc620 frob({ARGUMENTS})\n        {PATH}:12\n0x9fc621 main"),
        (Kind.DUMP, f"  _1 = frob ({ARGUMENTS});\n  return _1;"),
        (Kind.ASSEMBLY, f"        call    frob({ARGUMENTS})\n.L2:"),
        (Kind.DIFF, f"+  frob ({ARGUMENTS});\n-  frob ();"),
        (Kind.COMMIT, f"    {WORDS}twice\n    and again"),
    ],
)
def test_wrapped_lines_are_restored(kind, typed):
    assert wrap(typed) != typed
    assert rejoin(kind, wrap(typed)) == typed


@pytest.mark.parametrize(
    ("kind", "full", "following"),
    [
        (Kind.CODE, "// a remark ", "int widget;"),
        (Kind.CODE, "// a remark ", "frob (int widget)"),
        (Kind.CODE, "// a remark ", "#include <stdio.h>"),
        (Kind.CODE, "#define WIDGET ", "int widget;"),
        (Kind.CODE, "  widget = ", "end program"),
        (Kind.CODE, "  widget = ", "other = 2"),
        (Kind.OUTPUT, "w.c:1:1: error: ", "w.c:2:1: error: again"),
        (Kind.ASSEMBLY, "        call    ", ".L2:"),
        (Kind.DIFF, "+  ", "-  frob ();"),
    ],
)
def test_a_line_that_is_merely_full_keeps_its_break(kind, full, following):
    text = f"{full.ljust(78, 'x')}\n{following}"
    assert rejoin(kind, text) == text


@pytest.mark.parametrize("text", ["```c\nint a;\n```", "```\nint a;```", "~~~\nint a;\n~~~"])
def test_fence_lines_are_dropped(text):
    assert rejoin(Kind.CODE, text) == "int a;"


def test_prose_is_reflowed_only_where_bugzilla_wrapped_it():
    typed = f"{WORDS}twice.\nThanks,\nAda\n\n{'x' * 70} and so:\n- one\n- two"
    assert reflow(wrap(typed)) == typed


def test_a_list_of_addresses_stays_a_list():
    typed = f"Seen here:\nhttps://example.org{PATH}\nhttps://example.org{PATH} (slow)"
    assert reflow(wrap(typed)).split("\n")[:2] == typed.split("\n")[:2]


@pytest.mark.parametrize(
    "source",
    [
        "int a; // a check of {} up to a single unsigned compare\nvoid f (int x) {{ }}",
        "struct S {{\n  char y[64]; // Beef up {} past Wframe-larger-than\n\npublic:\n}};",
        "// It has {} in it\nstatic int\nfrob (int a)\n{{\n}}",
        'int {}; // {{ dg-error "is not a type; did you mean int" }}\nint b;',
        "#pragma omp parallel for shared({}) private(i) reduction(+:n)\nfor (;;)\n  frob ();",
        "#pragma GCC poison {} frob_a frob_b frob_c\n\nint a;",
        "#if defined({}) && __GNUC__ >= 12 || defined __clang__\nint a;\n#endif",
        "#error The widget {} is not supported on this target\nint a;",
        "#define {}(x) do {{ frob (x); frob (x); }} while (0)\nint a;",
        'const char *s = "http://example.org/ {} int a; // no remark";\nint b;',
    ],
)
def test_a_c_file_keeps_its_tokens_wherever_the_break_falls(source):
    for length in range(1, 66):
        typed = source.format("x" * length)
        assert tokens_of(rejoin(Kind.CODE, wrap(typed))) == tokens_of(typed), wrap(typed)


@pytest.mark.parametrize(
    "source",
    [
        "int a;\n\nstatic inline __attribute__((always_inline)) int\nf (int b)\n{\n}",
        "int a;\n\nword\nf (int b)\n{\n  if (b)\n    goto out;\n\nout:\n  return 1;\n}",
        "int a;\nT b[] = { 1 }; // this is the one that is not accepted\nint c;",
        "void f (void)\n{\n  if (a[0] != 1\n      || a[1] != 2)\n    abort ();\n}",
    ],
)
def test_a_test_case_is_one_block(source):
    assert [kind for kind, *_ in split_blocks(source)] == [Kind.CODE]
