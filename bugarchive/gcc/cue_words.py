"""The vocabulary of the rules in `cues`: pieces of patterns over lower-case text on one line."""


def words(most: int) -> str:
    """Up to `most` words within one clause, each after a space."""
    return rf"(?: [^\s,;]+){{0,{most}}}"


NOT = r"(?:not|never|\w+n't|cannot|unlikely(?: to)?)"
DOUBT = rf"(?:{NOT} (?:think|believe)|doubt)"
HEDGE = (
    r"(?:(?:most|very|quite|almost) )?"
    r"(?:likely|probably|possibly|presumably|perhaps|maybe|apparently|certainly|supposedly)"
)
# Between a revision and its verb: "R seems to have caused", "R, which probably broke".
AUXILIARY = (
    rf"(?:(?:{HEDGE}|which|that|has|have|had|is|are|was|were|be|been|may|might|could|must|will"
    r"|should|seems?|appears?|looks?|like|to|also|indeed|actually|just|only|merely|then|now"
    r"|what) )*"
)
PREPOSITION = r"(?:with|by|in|at|from|since|after|via|as of)"
SINCE = r"(?:since|after)"
BEFORE = r"(?:before|prior to)"
# "fixed on trunk and the 13 branch by", "fixed for GCC 14 with"
WHERE = (
    r"(?: (?:on|for|in|and|the|both|also|too|now|already|here|there|probably|likely|later|recently"
    r"|trunk|master|mainline|head|branch(?:es)?|gcc\S*|\d\S*|so far|as well|me|accidentally),?)*"
)
# Without a subject, "passes since" is as often a compiler pass.
SUBJECT = r"(?:^|it |this |test |testcase |case |everything |[,;] |but |and )"

FAILS = (
    r"(?:fail\w*|ice[sd]?|iceing|icing|crash\w*|abort\w*|segfault\w*|miscompil\w+|broken|bad"
    r"|reproduc\w+|hangs?|wrong|bug)"
)
WORKS = r"(?:work(?:s|ed|ing)?|pass(?:es|ed|ing)?|ok|okay|fine|good|succe\w+|correct(?:ly)?)"
HARM = r"(?:regression|bug|problem|issue|failure|ice|crash|slowdown|error|breakage)s?"
WORSENED = (
    r"(?:(?:got|became) (?:worse|slower|bigger|larger)|slowed down|we lost"
    r"|(?:performance|score) (?:dropped|degraded)|(?:time|size|usage) (?:doubled|grew|increased))"
)
DID_WELL = (
    rf"(?:{WORKS}|able|used to|would|could|optimal|optimi[sz]ed|vectori[sz]ed|accepted|generated"
    r"|produced)"
)
GONE = (
    rf"(?:(?:went|goes|go|gone) away|disappear\w+|vanish\w+|^gone"
    rf"|(?:no longer|stopp?(?:ed|s)(?: to)?) {FAILS}"
    rf"|{NOT}{words(1)} {FAILS}{words(2)} any ?(?:more|longer)"
    rf"|(?:{NOT}|unable to)(?: be)? reproduc\w+(?: it| this)?(?= {SINCE})"
    rf"|(?:{HARM}|it|this) (?:is|was|seems)(?: to be)? gone)"
)
FROM_THEN_ON = r"(?:(?:ever )?since|after|as of|starting (?:with|from|at))"
# "I can't trigger this since R" names a fix, where "we can't vectorize this since R" blames.
STAYS_AWAY = (
    rf"(?:(?:{NOT}|unable to|no longer|fail to)(?: (?:been|be|able|to|longer))*"
    r" (?:reproduc\w+|repro|trigger\w*|provoke|ice[sd]?|crash\w*|segfault\w*|fail(?:s|ed|ing)?"
    rf"|happen\w*|occur\w*|(?:seen?|hit|get|observe)(?= (?:it|this|the {HARM})))"
    rf"(?: (?:it|this|that)| (?:the|this|that){words(1)} (?:{HARM}|miscompil\w+))?"
    r"(?: any ?(?:more|longer))?"
    rf"|no (?:more )?(?:ices?|crash(?:es)?|failures?)|{HARM}(?: has been|'s)? gone"
    r"|(?:it's|has been|appears|looks)(?: to be)? gone"
    r"|(?<!not )(?<!n't )(?:(?:compiles|builds|runs|works) (?:fine|ok|okay|cleanly|correctly)"
    r"|(?:has been|is) (?:working|passing|fine|ok)|has (?:worked|passed)"
    r"|correctly (?:accept|reject|diagnos|compil|handl)\w+(?: it| this)?))"
)
MENDED = (
    r"(?:fixed|(?:re)?solved|cured|corrected|repaired|(?:bootstrap|build) (?:is |was )?restored)"
)
CURES = (
    r"(?:fix(?:es|ed)?|avoids?|restore[sd]?|cures?|(?:re)?solve[sd]|helps|helped|recovers?"
    rf"|gets rid|{WORKS}|{GONE})"
)
THIS_BUG = (
    r"(?:it|this|that|them|these|both"
    rf"|(?:the|this|that|my){words(2)} (?:{HARM}|test ?case|pr|miscompil\w+))"
)
# Something other than the bug: "the assert was introduced in".
CODE = (
    r"(?<!wrong )(?<!missed )(?<!bad )(?<!of this )(?<!of the )"
    r"(?:assert\w*|code|function|pattern|option|flag|hook|macro|feature|check|pass|support|line"
    r"|test(?: ?case)?|file|optimi[sz]ation|transform\w*)"
)

CULPRIT = (
    r"(?:culprit|cause|trigger|offender|suspect|candidate|to blame|responsible|guilty|at fault)"
)
# GCC counts the commit that exposes a latent bug as the one that regressed.
CAUSED_BY = (
    r"(?:(?:caused?|broken|triggered|exposed|uncovered|revealed|unmasked|miscompiled|provoked)"
    rf"(?: here| on \S+)?(?: {HEDGE})? (?:by|with|in)|due to|because of"
    r"|(?:caused|regressed|broken|introduced)-by|attribut\w+ to|(?:goe|date|trace)s back to"
    r"|(?:stems?|comes?|came|originate[sd]?|results) from|originate[sd]? (?:in|with)"
    r"|(?:fallout|result|consequence|side[ -]effect|regression) (?:of|from|by)"
    rf"|latent (?:until|{BEFORE}))"
)
# What a person starts, as against what a bug starts.
OWN_WORK = r"(?:bisect|test|build|look|search|debug)"
STARTED = (
    r"(?:(?:start(?:s|ed|ing)?|beg[ia]ns?|beginning)"
    rf"(?: (?:(?!{OWN_WORK})\w+ing|to (?!{OWN_WORK})\w+|on){words(10)}| \w+ly| already| again)?"
    r" (?:with|from|at|in|by)|start(?:ed|ing)"
    r"|(?:regress(?:ed|es|ing)|broke|appeared|(?:re-?)?introduced|introduction|addition"
    rf"|{WORSENED}"
    r"|(?:regression|change) (?:happened|occurred)|(?:^|behaviou?r |this |it )changed"
    r"|(?:showed|popped|turned) up|(?:came|crept|slipped) in|surfaced|newly \w+"
    r"|stopped (?:being \w+|to \w+|\w+ing)"
    rf"|first (?:{FAILS}|appears|occur\w+|seen|shows up)){words(4)} (?:with|in|by|at|from)"
    rf"|(?:came|is new) (?:with|in)|no longer{words(3)} as of)"
)
BISECTED = (
    r"(?:(?:bisect\w*|reghunt|regression hunt)"
    r"(?:.* (?:to|identifie[sd]|shows|gives|found|says|blames|finds|is|was|it's"
    r"|(?:point|end|land|converg)\w*(?: up)? (?:at|on))| result)?"
    rf"|(?:tracked|traced|narrowed){words(3)} to)"
)
HARMS = (
    r"(?:caus(?:e[sd]?|ing)|br(?:oke|eaks?|eaking)|broken(?= (?!on|too|as)\S)"
    rf"|increase[sd]{words(2)} (?:time|size|usage)|add(?:s|ed) an?{words(1)} {HARM}"
    rf"|started (?:to )?{FAILS}"
    r"|regress(?:e[sd])?|trigger(?:s|ed)|started (?:it|this)"
    r"|expose[sd]|uncover(?:s|ed)|miscompile[sd]|slow(?:s|ed) down|pessimi[sz]e[sd]|prevents"
    rf"|(?:re-?)?introduce[sd](?: it| this$|{words(3)} (?:{HARM}|{FAILS}|use-after-free|leak))"
    rf"|turn(?:s|ed){words(3)} into{words(2)} {HARM}"
    rf"|wh(?:ere|en){words(2)} (?:start\w*|beg[ia]ns?|broke|regressed)"
    rf"|(?:results?|resulted|lea?ds?){words(4)} (?:{HARM}|increase|increment)"
    rf"|(?:made|makes){words(5)} (?:{FAILS}|slower|worse))"
)
