"""Between LaTeX, as far as bibliographies use it, and plain text."""

import re
import unicodedata
from functools import lru_cache

_MAX_MACRO_CHARACTERS = 30
_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
_IN_MATH_MODE = {"grave": "`", "acute": "'", "hat": "^", "tilde": "~", "bar": "=", "breve": "u"}
_IN_MATH_MODE |= {"dot": ".", "ddot": '"', "mathring": "r", "check": "v"}
_ACCENTS |= {name: _ACCENTS[accent] for name, accent in _IN_MATH_MODE.items()}
_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_"},
    "\\": r"{\textbackslash}",
    "~": r"{\textasciitilde}",
    "^": r"{\textasciicircum}",
    "{": r"{\textbraceleft}",
    "}": r"{\textbraceright}",
}
_MACROS = {
    **{macro.strip("{\\}"): text for text, macro in _ESCAPES.items() if macro.startswith("{")},
    **{logo: logo for logo in ("TeX", "LaTeX", "BibTeX")},
    "glqq": "„",
    "grqq": "“",
    "dq": '"',
    "textquotesingle": "'",
    "textbar": "|",
    "textunderscore": "_",
    "textless": "<",
    "textgreater": ">",
    "slash": "/",
    "hyphen": "-",
}
_SYMBOLS = {"---": "—", "--": "–", "``": "“", "''": "”", '"`': "„", "\"'": "“", "~": " "}
_TOKEN = re.compile(
    r"""\\(?P<accent>[`'^~=."]|(?:[urHvdckb]|grave|acute|hat|tilde|bar|breve|d?dot|mathring|check)
        (?![A-Za-z]))\s*+(?:\{\s*+|\\(?:rm|mathrm|text|textrm|mbox)\b\s*+){0,3}
        (?:\\(?P<dotless>[ij])(?:math)?(?![A-Za-z])\s*+|(?P<letter>[^\W\d_]))
    | \\ifmmode\b.{0,100}?\\else\b\s*+
    | \\url\{(?P<url>[^{}]*+)\}
    | \\(?:href|noopsort|textcolor|thanks|footnote)\{[^{}]*+\}
    | \\(?:enquote|mkbibquote)\{(?P<quoted>[^{}]*+)\}
    | \\(?P<macro>[A-Za-z]++)\s*+
    | \\(?P<escaped>.)
    | (?<!\w)\$(?=[\d.,]++\s) | \$(?P<math>[^$]++)\$
    | ---? | `` | '' | "[`'] | [~{}]""",
    re.VERBOSE | re.DOTALL,
)
_SCRIPT_MARK = re.compile(r"(?<!\\)[_^]")
_LIGATURE = re.compile(r"""(?<=-)(?=-)|(?<=<)(?=<)|(?<=>)(?=>)|(?<=["`'])(?=[`'])|(?<=[!?])(?=`)""")
# German LaTeX writes M"uller and Stra"se.
_SHORTHAND = re.compile(r'(?<!\\)"([aouAOUs])')
_SHORTHAND_IN_WORD = re.compile(r'(?<=[^\W\d])"(?=[aou]|s\w)')
_QUOTATION_MARK = re.compile(r"""(?<!\\)"(?![aouAOUs`'])""")
_SHORTHAND_LETTERS = dict(zip("aouAOUs", "äöüÄÖÜß", strict=True))
_PLAIN_BRACES = re.compile(r"[^{}]*+(?:\{[^{}]*+\}[^{}]*+)*+")
_WITH_ANY_BRACES = str.maketrans(_ESCAPES)
_WITH_PAIRED_BRACES = str.maketrans(_ESCAPES | {"{": r"\{", "}": r"\}"})


def from_latex(source: str) -> str:
    """The text that the source prints. Unlike in LaTeX, a bare `%` or `&` is itself."""
    return unicodedata.normalize("NFC", _TOKEN.sub(_printed, _expand_shorthands(source)))


def to_latex(text: str) -> str:
    """Source that prints the text. Letters outside ASCII stay as they are."""
    # BibTeX counts a brace even behind a backslash, so a lone one needs a macro.
    escapes = _WITH_PAIRED_BRACES if _PLAIN_BRACES.fullmatch(text) else _WITH_ANY_BRACES
    return _SHORTHAND_IN_WORD.sub('"{}', _LIGATURE.sub("{}", text.translate(escapes)))


def _expand_shorthands(source: str) -> str:
    """Only where a `"` stands within a word, and none can be a quotation mark."""
    if '"' not in source or not _SHORTHAND_IN_WORD.search(source) or _QUOTATION_MARK.search(source):
        return source
    return _SHORTHAND.sub(lambda shorthand: _SHORTHAND_LETTERS[shorthand[1]], source)


def _printed(token: re.Match[str]) -> str:
    match token.lastgroup:
        case "dotless" | "letter":
            return token[token.lastgroup] + _ACCENTS[token["accent"]]
        case "url":
            return token["url"]
        case "quoted":
            return f"“{from_latex(token['quoted'])}”"
        case "macro":
            return _macro_text(token["macro"][:_MAX_MACRO_CHARACTERS])
        case "escaped":
            character = token["escaped"]
            return "" if character in "-/!@()[]" else " " if character in "\\,;:" else character
        case "math":
            return from_latex(_SCRIPT_MARK.sub("", token["math"]))
    return "$" if token[0] == "$" else _SYMBOLS.get(token[0], "")


@lru_cache(maxsize=4096)
def _macro_text(name: str) -> str:
    """The symbol that a macro stands for; nothing for one that formats its argument."""
    if name in _MACROS:
        return _MACROS[name]
    # Only pylatexenc's table is used: its parser recurses, and drops all behind a `%`.
    from pylatexenc.latex2text import get_default_latex_context_db

    spec = get_default_latex_context_db().get_macro_spec(name)
    symbol = spec.simplify_repl if spec else None
    return symbol if isinstance(symbol, str) and "%" not in symbol[:-1] else ""
