"""Cuts source code into the tokens that stay the same when it is renamed, formatted or cleaned up.

One regular expression does it. Pygments is some twenty times slower, so filler could push a copy past
what there is time to read.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

_COMMON_KEYWORDS = "if else for while break continue return try class"
_BRACED_KEYWORDS = f"{_COMMON_KEYWORDS} do switch case default catch throw new"
_PYTHON_KEYWORDS = (
    f"{_COMMON_KEYWORDS} elif def lambda in is not and or except finally raise with as yield del"
)
_PYTHON_BUILTINS = "abs all any dict enumerate len list max min print range reversed set sorted sum tuple zip"
_MODIFIERS = "const final static inline constexpr public private protected noexcept override explicit"
_LAYOUT = "; { } ) ++ -- \\"
_SAME_SIGN = {"===": "==", "!==": "!=", "and": "&&", "or": "||", "not": "!"}

# A group that is repeated possessively must be atomic. Python before 3.11.5, which Debian 12 has, otherwise
# goes on from where its last attempt failed.
_QUOTED = r""""(?>[^"\\\n]++|\\.)*+"?|'(?>[^'\\\n]++|\\.)*+'?"""
_BRACED_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_TRIPLE_QUOTED = r'''""".*?(?:"""|\Z)''' + r"|'''.*?(?:'''|\Z)"
# It may hold a quote, or what looks like the start of a comment.
_REGEX_LITERAL = r"(?:(?<=[(=,:!])|(?<=[(=,:!&|]\s))/(?>[^/\\\[\n]|\\.|\[[^\]\n]{0,60}+\]){1,100}+/[a-z]*+"
_NAME = r"(?:[^\W\d]|\$)[\w$]*+"
_TYPE_ARGUMENTS = r"\s?<(?>[\w\s:,.?*\[\]]|<(?>[\w\s:,.?*\[\]]|<[\w\s:,.?*]{0,60}+>){0,60}+>){0,60}+>"
_TYPE_ANNOTATION = (
    rf"\??:\s?(?:number|string|boolean|void|any|[A-Z][a-z]\w{{0,60}}+)(?:{_TYPE_ARGUMENTS})?(?:\[\]){{0,3}}+"
    r"(?=\s?[,;)={\n])"
)
_PYTHON_MODULE = re.compile(r"^[ \t]{0,40}import (?:[\w.]{1,100} as )?(\w{1,100})", re.M)


class Syntax(NamedTuple):
    pattern: re.Pattern[str]
    keywords: frozenset[str]
    dropped: frozenset[str]
    """What a formatter or a clean-up adds and removes."""


def _syntax(ignored: str, text: str, keywords: str, dropped: str = "", after_name: str = "") -> Syntax:
    pattern = (
        rf"\s*+(?:(?P<ignored>(?>(?:{ignored}|[-+]=\s?1(?![\w.])|,(?=\s{{0,200}}+[)\]}}]))\s*+){{1,20}}+|\Z)"
        rf"|(?P<text>{text})|(?P<number>\.?\d(?>[eE][-+]|[\w.]|'\d)*+)"
        rf"|(?P<name>{_NAME}){after_name}|(?P<sign>[=!]==?|[-=]>|\+\+|--|&&|\|\||.))"
    )
    return Syntax(
        re.compile(pattern, re.S), frozenset(keywords.split()), frozenset(f"{_LAYOUT} {dropped}".split())
    )


_C = _syntax(
    rf"{_BRACED_COMMENT}|#\s?(?:include|pragma)[^\n]*+|using\s(?:namespace\s)?[\w:]{{1,100}}+;"
    rf"|{_NAME}(?:{_TYPE_ARGUMENTS})?::|this->|void(?=\))",
    rf'R"\(.*?(?:\)"|\Z)|{_QUOTED}',
    f"{_BRACED_KEYWORDS} sizeof goto template delete",
    f"{_MODIFIERS} struct unsigned typename",
    f"(?:{_TYPE_ARGUMENTS})?",
)
SYNTAXES = {
    "python": _syntax(
        rf"#[^\n]*+|[a-zA-Z]{{0,2}}(?:{_TRIPLE_QUOTED})"
        r"|(?:from\s[\w.]{1,200}+\s)?import\s(?:\([^()]{0,5000}+\)|[^\n;]*+)",
        rf"[bfruBFRU]{{0,2}}(?:{_QUOTED})",
        f"{_PYTHON_KEYWORDS} assert {_PYTHON_BUILTINS}",
        "pass",
    ),
    "javascript": _syntax(
        rf"""{_BRACED_COMMENT}|["']use strict["']|import\s[^;"'()]{{0,2000}}+(?:{_QUOTED})""",
        rf"`(?>[^`\\]++|\\.)*+`?|{_QUOTED}|{_REGEX_LITERAL}",
        f"{_BRACED_KEYWORDS} function of in typeof finally",
        "const let var export",
    ),
    "java": _syntax(
        rf"{_BRACED_COMMENT}|(?:import|package)\s[^;\n]*+|@\w++|this\.|javax?\.(?>[a-z]++\.){{1,9}}+"
        r"|(?:Math|Tablic)\.",
        rf'""".*?(?:"""|\Z)|{_QUOTED}',
        f"{_BRACED_KEYWORDS} instanceof extends implements finally",
        _MODIFIERS,
        f"(?:{_TYPE_ARGUMENTS})?",
    ),
    "typescript": _syntax(
        rf"""{_BRACED_COMMENT}|["']use strict["']|import\s[^;"'()]{{0,2000}}+(?:{_QUOTED})"""
        f"|{_TYPE_ANNOTATION}",
        rf"`(?>[^`\\]++|\\.)*+`?|{_QUOTED}|{_REGEX_LITERAL}",
        f"{_BRACED_KEYWORDS} function of in typeof finally",
        "const let var export public private protected readonly",
        f"(?:{_TYPE_ARGUMENTS})?",
    ),
    "csharp": _syntax(
        rf"{_BRACED_COMMENT}|#[^\n]*+|(?:global\s)?(?:using\s(?:static\s)?|namespace\s)[\w.]{{1,200}}+(?=\s*+[;{{])"
        r"|this\.|System\.(?>(?:Collections|Generic|IO|Linq|Text)\.){0,2}+|(?:Math|Tablic)\.",
        rf'\$*+""".*?(?:"""|\Z)|(?:\$?@|@\$)"(?>[^"]++|"")*+"?|\$?(?:{_QUOTED})',
        f"{_BRACED_KEYWORDS} foreach in is finally yield",
        f"{_MODIFIERS} internal readonly sealed",
        f"(?:{_TYPE_ARGUMENTS})?",
    ),
    "rust": _syntax(
        rf"{_BRACED_COMMENT}|#!?\[[^\]\n]{{0,200}}+\]|use\s[^;]{{0,2000}}+|pub(?:\(\w{{1,9}}\))?(?=\s)"
        rf"|(?:::)?{_NAME}::|::|'[a-z_]\w{{0,30}}+(?!')|:\s?&?(?:[iuf]\d{{1,3}}|[iu]size|bool)\b",
        r'b?r#".*?(?:"#|\Z)|b?r"[^"]*+"?|b?"(?>[^"\\]++|\\.)*+"?' r"|b?'(?>[^'\\\n]|\\.){1,10}+'?",
        f"{_COMMON_KEYWORDS} fn let loop match in impl struct enum trait as",
        "mut const static move return",
    ),
    "go": _syntax(
        rf"{_BRACED_COMMENT}|package\s\w++|import\b\s?(?:\([^()]{{0,5000}}+\)|[^\n]*+)|:(?==)",
        rf"`[^`]*+`?|{_QUOTED}",
        f"{_COMMON_KEYWORDS} func range switch case default go defer select struct map len append make",
        "var const",
    ),
    "c": _C,
    "cpp": _C,
}
"""By the language's name."""


class Tokens(NamedTuple):
    words: list[str]
    """Keywords and signs as they are. Every name is `name`, and likewise `number`, `text` and `call`."""
    starts: list[int]
    read: int
    """The number of tokens that were read, with those that were dropped."""


def tokenize(language: str, source: str, limit: int) -> Tokens:
    """Reads up to `limit` tokens."""
    syntax, words, starts, read = SYNTAXES[language], list[str](), list[int](), 0
    modules = set(_PYTHON_MODULE.findall(source[:100_000])) if language == "python" else set()
    previous = before_previous = ""
    for kind, text, start in islice(_matches(syntax, source), limit):
        read += 1
        word = text if kind == "sign" or (text in syntax.keywords and previous != ".") else kind
        if kind == "ignored" or text in syntax.dropped or (word == "text" and words[-1:] == [word]):
            previous = previous if kind == "ignored" else text
            continue
        if text == "(":  # only a call's is no matter of style
            if words[-1:] == ["name"] and previous.replace("$", "_").isidentifier():
                words[-1] = "call"
        elif text == "." and previous in modules and before_previous != "." and words:
            del words[-1], starts[-1]  # math.sqrt is sqrt
        else:
            words.append(_SAME_SIGN.get(word, word))
            starts.append(start)
        previous, before_previous = text, previous
    return Tokens(words, starts, read)


def _matches(syntax: Syntax, source: str) -> Iterator[tuple[str, str, int]]:
    for match in syntax.pattern.finditer(source):
        kind = match.lastgroup or ""
        yield kind, match[kind] if kind in ("name", "sign") else "", match.start(kind)
