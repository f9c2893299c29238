"""Where the given names end and the family name starts, where word order does not say."""

import re
from dataclasses import replace

from citation_styles import Name
from citation_styles.names import PARTICLES
from citation_styles.text.folding import fold
from extractor.papers.cue_phrases import terms

_PORTUGUESE_PARTICLE = re.compile(r"d(?:a|as|o|os) ")
_PINYIN = (
    r"(?:[jqx](?:i|ia|iao|ian|iang|ie|in|ing|iong|iu|u|uan|ue|un)"
    r"|(?:[zcs]h|[bpmfdtnlgkhrzcsyw])(?:[aeio]ng|i?ao|[iu]?an|[iu]ang|uai|[aeu]i|[eiu]n|[io]u|u[aeo]|[aeiou]))"
)
_SYLLABLE = re.compile(r"(?:[cskptzn]h|ng|tr|[b-df-hj-np-tv-z])?[aeiouy]{1,3}(?:n[gh]?|[hkmptw])?")
_TWO_SYLLABLES = re.compile(rf"(?!{_PINYIN}$){_PINYIN}-?{_PINYIN}", re.IGNORECASE)


def with_whole_family(name: Name, language: str, front_text: str) -> Name:
    """`front_text` is that of the first pages, where a citation of the paper may show the name."""
    if language == "pt" or _PORTUGUESE_PARTICLE.match(name.family):
        return _portuguese(name)
    if _has_family_first(name):
        return replace(name, given=name.family, family=name.given)
    given, _, middle = name.given.rpartition(" ")
    if _leads_two_syllables(given, middle, name.family):
        return replace(name, given=f"{middle} {name.family}", family=given)
    if not given or "." in middle or len(middle) < 3 or "-" in name.family:
        return name
    double = f"{middle} {name.family}"
    if (
        terms("generation").are(name.family)
        or _is_double(given, middle, language)
        or _is_cited(given, double, front_text)
    ):
        return replace(name, given=given, family=double)
    return name


def _has_family_first(name: Name) -> bool:
    """As in "Zhou Lanying": few Chinese family names have two syllables."""
    if re.fullmatch(r"[A-Z][a-z]+-[a-z]+", name.family):
        return terms("chinese_family_name", "asian_family_name").are(name.given)
    return (
        terms("chinese_family_name").are(name.given)
        and _TWO_SYLLABLES.fullmatch(name.family) is not None
        and not terms("chinese_double_family_name").are(name.family)
    )


def _leads_two_syllables(first: str, second: str, last: str) -> bool:
    """As in "Goh Wei Ling" and "Pham Thi Lan"."""
    families = terms("chinese_family_name", "asian_family_name")
    return (
        terms("asian_family_name").are(first)
        and not families.are(last)
        and not terms("western_too").are(first)
        and all(_SYLLABLE.fullmatch(fold(word)) for word in (second, last))
    )


def _portuguese(name: Name) -> Name:
    """Only the last word counts, with its particle and any "Filho" after it."""
    words = f"{name.given} {name.family}".split()
    start = len(words) - 1 - terms("generation").are(words[-1])
    start -= start > 1 and words[start - 1] in PARTICLES
    if start < 1:
        return name
    return replace(name, given=" ".join(words[:start]), family=" ".join(words[start:]))


def _is_double(given: str, middle: str, language: str) -> bool:
    # A middle name that is spelled out does not follow a middle initial.
    if re.search(r"\S ?[A-Z]\.$", given) or terms("spanish_family_name").are(middle):
        return True
    return language == "es" and not terms("spanish_given_name").are(middle)


def _is_cited(given: str, double: str, text: str) -> bool:
    family, initial = re.escape(double), re.escape(given[0])
    cited = rf"{family}(?:,? {initial}\b|, {re.escape(given)})|\b{initial}\. {family} et al"
    cited += rf"|(?<![\w.-] )\b{family} et al"
    return re.search(cited, text) is not None
