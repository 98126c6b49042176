"""The shapes by which a pasted line is known: output, frames, dumps, source and assembly.

Each pattern is matched at a line's first non-blank character, on a few hundred characters at
most. A group's name is the cue that it gives. AFTER_WORD and AFTER_SYMBOL hold however much
English follows, as in a diagnostic; a sentence may start like any of the others.
"""

import re

# For a line whose first word is all letters.
AFTER_WORD = re.compile(
    r"""
    (?P<FRAME>
        at\ 0x[0-9A-F]+: | by\ 0x[0-9A-F]+:                     # by 0x4A: main (t.c:3)
      | at\ [\w$]+\.[\w.$<>]+\([^)]*\)$                         # at java.lang.Thread.run(T.java)
      | No\ (?:locals|symbol\ table\ info\ available)\.$
    )
  | (?P<PLACE> at\ [\w./+~@-]++:\d+$ | from\ /\S+\.so[.\d]*$ )
  | (?P<OUTPUT>
        internal\ compiler\ error: | Internal\ (?:compiler\ e|E)rror | Fatal\ Error: | fatal\ error:
      | In\ file\ (?:included\ from|\S+:\d) | from\ \S+:\d+[:,] | inlined\ from\ [`'‘]
      | In\ (?:(?:static\ )?member\ |lambda\ )?(?:function|(?:con|de)structor|instantiation\ of)
          \ [`'‘]
      | during\ \w+\ pass: | dump\ file: | compilation\ terminated | Segmentation\ fault(?:$|\ \()
      | Please\ (?:submit\ a\ (?:full\ )?bug|include\ the\ (?:complete\ backtrace|entire\ cont))
      | with\ preprocessed\ source(?:\ if\ appropriate|\ \(by|\.$) | See\ .{0,80}for\ instructions
      | Preprocessed\ source\ stored | The\ bug\ is\ not\ reproducible,\ so | Compiler\ returned:
      | Using\ built-in\ specs | Reading\ specs\ from | Configured\ with:\ \S | Thread\ model:
      | Supported\ LTO\ comp | gcc\ version\ \d\S*(?:\ \d{8}|\ \(|$) | GGC\ heuristics
      | GNU\ (?:C|CPP|C\+\+|Fortran|F\d\d|Ada|assembler|ld|gdb)\d*\ (?:\(|version)
      | compiled\ by\ GNU\ C | Compiler\ executable\ checksum | End\ of\ search\ list
      | ignoring\ (?:nonexistent|duplicate)\ dir | gcc\ \([^)]*\)\ \d+\.\d+\.\d+(?:\ \d{8}|$)
      | Copyright\ (?:\(C\)|\d) | This\ is\ free\ software
      | Program\ (?:received|terminated\ with|exited)\ | Starting\ program: | Breakpoint\ \d+[,\ ]
      | Reading\ symbols\ from | Using\ host\ libthread | Backtrace\ for\ this\ error
      | terminate\ called | Aborted(?:$|\ \() | At\ line\ \d+\ of\ file | Fortran\ runtime\ \w+:
      | raised\ [A-Z_.]+\ : | Undefined\ +first\ referenced | Undefined\ symbols
      | Executing\ on\ host: | spawn\ [-/\[] | Running\ (?:\S+\.exp|target\ ) | Excess\ errors:
      | Setting\ LD_LIBRARY_PATH | compiler\ exited\ with\ status | output\ is:$
      | checking\ .*\.\.\.\ | real\ +\d+[m.]\d | user\ +\d+[m.]\d | sys\ +\d+[m.]\d
      | READ\ of\ size | WRITE\ of\ size | Comparing\ stages | Making\ \w+\ in\ \S+$ | export\ \w+=
      | Linux\ \S+\ \d\.\d+\S*\ \# | Performance\ counter\ stats | if\ \[\  | mkdir\ \S+$
    )
  | (?P<DUMP>
        Trying\ \d+(?:,\ \d+)*\ ->\ \d+: | Failed\ to\ match\ this | Successfully\ matched\ this
      | Evaluating\ opportunities | Accounting\ size: | Visiting\ (?:statement|PHI)
      | Value\ numbering\ stmt | Folding\ statement: | Matching\ expression | Applying\ pattern
      | [a-z]++\ (?:\d\ )?<\w+\ 0x[0-9a-f]+                     # type <integer_type 0x7f29 int
    )
  | (?P<VERBATIM> C\ {3} | c\ {3} )                              # a comment in fixed-form Fortran
  | (?P<ASSEMBLY> Disassembly\ of\ section | Dump\ of\ assembler | End\ of\ assembler\ dump )
    """,
    re.VERBOSE,
)

# For any other line.
AFTER_SYMBOL = re.compile(
    r"""
    (?P<VERBATIM> // | /\* | \*/ )
  | (?P<FRAME>
        0x[0-9a-f]{4,}\ (?:[A-Za-z_~?]|\(anon)                  # 0x9fc620 symtab_node::verify()
      | \#\d+\ +(?:0x[0-9a-f]+|[\w:~<>.]+\ \(|<signal|[\w:~]++.*:\d)  # #3  0x0040 in main ()
      | ==\d+==\ +(?:at|by)\ 0x                                 # ==71==    by 0x4A: main
      | [./][^\ (\[]*+(?:\(\S*\))?\ ?\[0x[0-9a-f]+\]$             # /lib/libc.so.6(abort+0x1)[0x7f]
    )
  | (?P<SOURCE>
        \#\ *(?:include\b(?!.*search\ starts)|define\ +\w|ifn?def\ +\w+$|if\ +[\w!(]|endif|else$
               |elif\ |pragma\ |undef\ |error\ )
      | \#\ \d+\ " | !\$(?i:omp|acc) | !\ *\{\ dg-
    )
  | (?P<ASSEMBLY>
        \.L\w+: | \#\ %?(?:bb\.|BB\#)\d | \#\ ?(?:NO_)?APP$
      | \.(?:cfi_\w+|file|text|data|globa?l|type|size|section|p2align|b?align|ident|long|quad|word
          |byte|string|ascii|zero|comm|loc|set|weak|arch|cpu|syntax|thumb|fpu|value|short)(?:\ |$)
      | [0-9a-f]{1,16}+(?:\ <.+>:$|:\ +(?:[0-9a-f]{2}\ [0-9a-f\ ]|(?:[0-9a-f]{4}){1,2}\ ))
      | 0x[0-9a-f]++(?:\ <[^>]*>)?:\ +[a-z] | =>\ 0x            # 0x4010 <+4>:  mov %edi,%eax
    )
  | (?P<DUMP>
        <bb\ \d+> | ;;\ | \#\ (?:DEBUG|VUSE|RANGE|PT\ =|\.MEM|\S+\ =\ PHI) | <[LD]\.?\d+>:
      | \((?:insn|jump_insn|call_insn|debug_insn|note\ \d|code_label|barrier\ \d)[\ :/\d]
      | \((?:set\ \(|parallel|clobber|use\ \(|nil\)|expr_list|const_int|unspec|if_then_else)
      | \([a-z_]+(?:/[a-z])*:[A-Z][A-Z0-9]+\ | <\w+\ 0x[0-9a-f]+ | REG_(?:DEAD|UNUSED|EQUAL)\ \S
      | <\d+><[0-9a-f]+>: | <[0-9a-f]+>\ +DW_AT_ | \d++:\ (?:\{?r\d+|[a-z]{2,5}):[A-Z]+\d*=
    )
  | (?P<CARET> \|\ *[~^] | \|\ +\| | \^[~^\ ]*$ | ~[~\ ]*+\^[~^\ ]*$ | 1(?:\ +2)?$ )
  | (?P<INDENTED> \|(?:\ |$) )
  | (?P<PLACE> \?\?\?:0 | [\w./+~@-]++:\d+$ )
  | (?P<OUTPUT>
        (?:[A-Z]:)?[\w./\\+~<>@-]*+(?:
            :\d+(?:[:.]\d+(?:-\d+)?)?(?::|,$)                   # t.c:7:1: error: ...
          | :\ (?:In\ |At\ |in\ function|(?:fatal\ )?error\b|warning:|note:|[Ii]nternal\ [ce]
                |undefined\ ref|\*\*\*|Assembler\ messages|sorry|cannot\ |line\ \d)
          | \(\d+(?:,\d+)?\)\ ?:\ | :?\(\.\w[\w.]*\+0x | (?<=\w)\[\d+\]:[ ]
          | \ \([^)]*\)\ \d+\.\d+\.\d+(?:\ \d{8}|$) )           # g++ (GCC) 13.2.1 20230801
      | \+\+\+\ \|\+ | \d++(?:\ *\|(?:\ |$)|\.\d+user\ |\.\d+%\ \ )  # 7 | int x;
      | \d(?=[\d\ ]{7})\d*+\ \                                  # gdb's source line, after a tab
      | error: | Error: | warning: | Warning: | ERROR: | WARNING: | SUMMARY: | note: | what\(\):
      | [-+]?(?:X?FAIL|X?PASS|UNRESOLVED|UNSUPPORTED): | \#\ of\ (?:un)?(?:exp|supp|res|test)
      | ===\ \S+\ (?:Summary|tests) | \#include\ .*search\ starts | warranty;?\ +not\ even
      | Target:\ \w+-\S+$ | COLLECT_\w+= | COMPILER_PATH= | LIBRARY_PATH= | OFFLOAD_TARGET_
      | libtool:\ \w+: | configure:[\d\ ] | make:\ | gmake:\ | collect2: | cc1\w*:\ | ld:[ ]
      | \*\*\*\ \[ | ==\d+== | \$\d+\ =\ | \+=+GNAT\ BUG | [0-9a-f]{40}\ is\ the\ first\ bad
      | \[(?:\ *\d+(?:s|%|\.\d+)\]\ |Thread\ |New\ |Inferior\ |Switching\ to)
    )
  | (?P<COMMAND>
        [$%]$ | \$>?\ +[\w./~<(\[$] | %\ +[\w./~<] | \((?:gdb|lldb)\) | [A-Z]:\\\S*>
      | (?:\[[^\]]{1,60}\]|[\w.-]*+(?:@[\w.-]++[:\ ]\S*?|:?[~/][\w./~+-]*+)|(?:ba)?sh-[\d.]+)
          \ ?[$\#%>]\ +[\w./~$]                                 # ada@host:~/t$ make
      | [\w:\[\](){}~/-]*+[$\#%>]\ ?(?:\S*/)?
          (?:[\w-]*(?:gcc|g\+\+|gfortran)\S*\ +(?:-|\S+\.)|cat\ |make\b|clang\S*\ -|\./|uname|gdb\ )
    )
    """,
    re.VERBOSE,
)


_REGISTER = r"""
    (?:[re]?(?:[abcd]x|[sd]i|[sb]p)|[abcd]l|[xyz]mm\d+|[rxwvqdsafztp]\d\d?[dwb]?|lr|fp|ra|ip|pc)\b
"""

INSTRUCTION = re.compile(
    rf"""
    (?:rep\w*\ |lock\ )?[a-z][\w.]{{0,15}}+\ ++(?:
        [%$][\w(.-] | \*?\.L\w | -?\d+,\ ?[-\d.] | [-\w.+@*]*+\(% | \{{[rv]\d | \[{_REGISTER}
      | {_REGISTER}(?:\ *,|$|\ +[\#;@/]|\.\w+,|\ [\[\#]|\ {_REGISTER})
      | (?:[DQ]?WORD|BYTE|[XYZ]MMWORD)\ PTR )
    | (?:ret[ql]?|nop|blr|leave|vzeroupper|cltq|cdqe?|cltd|cqto|rts|ud2|endbr64|rep\ ret)$
    | (?:j[a-z]{{1,3}}|call[ql]?|b|bl|b\.?(?:eq|ne|lt|gt|le|ge))\ \ +\S
    """,
    re.VERBOSE,
)

FORTRAN_OR_ADA = re.compile(
    r"""
      (?:(?:pure|elemental|recursive|abstract)\ +)?
          (?:program|module(?:\ procedure)?|subroutine|function|interface)\ +\w+\ *(?:\(|$)
    | end\ *(?:program|module|subroutine|function|interface|type|do|if|select|loop|record)\b
    | implicit\ +(?:none|real|double|integer) | contains$ | end(?:\ [\w.]+;|;?$) | begin$
    | (?:integer|real|logical|character|complex|double\ precision|type|class|procedure)
          (?:\ *[(*]|[^:]*\ ::|\ +\w+(?:[,(]|$))
    | print\ *[*'"] | (?:write|read|open|allocate)\ *\( | call\ [\w%]+\ *(?:\(|$)
    | use\ +\w+(?:$|,?\ *only) | do\ +(?:\d+\ +)?\w+\ *=
    | (?:procedure|package(?:\ body)?|function|type|subtype)\ [\w.]+\ (?:.*\ )?is(?:$|.*;$)
    | with\ [\w.]+; | pragma\ \w
    """,
    re.VERBOSE,
)

OTHER_SYNTAX = re.compile(
    r"""
    (?P<SOURCE>
        template(?:\ ?<|$) | typedef\ | namespace\ \w*\ ?(?:\{|$) | extern\ | constexpr[ ]
      | using\ (?:namespace|std::|\w+\ (?:=|\[\[)) | public:$ | private:$ | protected:$
      | __attribute | static_assert | (?:class|struct|union|enum)\ \w+\ *(?:[{:]|$)
    )
  | (?P<STATEMENT>
        [{}] | (?:if|for|while|switch)\ ?\( | (?:else|do|try|break|continue|return)$ | else\ if
      | return\ (?:\S+$|.*[-+*&|(<>?]) | goto\ \S+$ | case\ \S+: | default:$ | (?:__)?asm\b.*\(
      | (?:(?:static|inline|const|volatile|unsigned|signed|virtual|friend|register|struct)\ +)*+
          (?:void|int|char|long|short|float|double|bool|_Bool|auto|[a-z\d]++_t|__\w++|std::\S++)
          (?:$|[\ *&]++[\w:]++\ *(?:$|[(=\[,;])|\ (?:int|long|char|short|double|const|__attr))
      | [\w.*>%\[\]()-]++\ *(?:[-+*/|&^:]|<<|>>)?=[ ]
    )
  | (?P<ASSEMBLY>
        [^\ (]++\(.*\)(?:\ const)?:(?:\ +[\#/].*)?$             # f(int, char):   # @f(int, char)
      | [\w.$]++:\ +(?:[\#@;]|//|file\ format)
    )
  | (?P<COMMAND>
        \./\S+ | cat\ \S+$ | cd\ \S+$ | \+\ [a-z/]\S*\ - | -[-\w]\S*+(?:\ +-[-\w]\S*+)+$
      | [A-Z_]*(?:PATH|FLAGS)=\S
      | (?=.*\ -)(?:\S*/)?(?:[\w.-]+-)?
          (?:x?gcc|x?g\+\+|c\+\+|cc|gfortran|g77|gcj|gnatmake|clang(?:\+\+)?|cc1\w*|f951|ld|as
             |configure|make|objdump)(?:-[\w.]+|\.exe)?\ +(?:\S+\ +)?-.*[^:.]$
    )
    """,
    re.VERBOSE,
)
