"""Words that say what kind of publication a reference describes, and when it appeared."""

import re

from citation_styles.text.word_lists import read_alternatives


def _any_word_of(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){read_alternatives(name)}(?!\w)", re.IGNORECASE)


EDITOR_ROLE = _any_word_of("editor-roles")
HELPER_ROLE = re.compile(rf"\b{read_alternatives('helper-roles')}\W*$", re.IGNORECASE)
CONFERENCE = _any_word_of("conference-words")
JOURNAL = _any_word_of("journal-words")
COLLECTION = _any_word_of("collection-words")
PUBLISHER = _any_word_of("publisher-words")
REPORT = _any_word_of("report-words")
THESIS = _any_word_of("thesis-words")
DATA_SET = _any_word_of("data-set-words")
REVIEW = _any_word_of("review-words")
PREPRINT = _any_word_of("preprint-words")
IN_PRESS = _any_word_of("in-press-words")
SUBMITTED = _any_word_of("submitted-words")
ACRONYM = re.compile(r"\b[A-Z][a-z]{0,4}[A-Z]{2,}")
JOURNAL_ABBREVIATION = re.compile(read_alternatives("journal-abbreviations"))
PEER_REVIEW = _any_word_of("peer-review-words")
NEGATION = _any_word_of("negation-words")
