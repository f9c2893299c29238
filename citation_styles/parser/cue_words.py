"""Words that say what kind of publication a reference describes, and when it appeared."""

import re

from citation_styles.text.word_lists import read_alternatives


def _any_word_of(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){read_alternatives(name)}(?!\w)", re.IGNORECASE)


EDITOR_ROLE = _any_word_of("editor-roles")
CONFERENCE = _any_word_of("conference-words")
THESIS = _any_word_of("thesis-words")
DEGREE = _any_word_of("degree-phrases")
PREPRINT = _any_word_of("preprint-words")
IN_PRESS = _any_word_of("in-press-words")
SUBMITTED = _any_word_of("submitted-words")
JOURNAL_ABBREVIATION = re.compile(read_alternatives("journal-abbreviations"))
