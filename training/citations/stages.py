"""The tagger's two stages: references and templates first, then real lists among them."""

import logging
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from citation_styles.parser.tagger.batch import Floats
from citation_styles.parser.tagger.features import Vocabulary
from citation_styles.parser.tagger.model import Tagger
from training.citations.csl import style_layouts
from training.citations.examples import Example
from training.citations.fitting import encode, fit, untrained
from training.citations.lists import PARTS, Page, variations
from training.citations.mixture import Mixture
from training.citations.pools import build_grammar
from training.citations.sources import read_other_texts, read_references
from training.citations.vocabulary import build_vocabulary, count_features, extended, word_classes

_CSL_STYLES = 400
_VOCABULARY_SAMPLE = 20_000
_TUNING_RATE, _GENERAL_SHARE = 0.4, 0.45
# Of the weights before and after tuning. Those before read bibliographies better.
_SHARES = (0.45, 0.55)

log = logging.getLogger(__name__)


class Material(NamedTuple):
    references: list[Example]
    layouts: list[Example]
    texts: dict[str, list[str]]
    vocabulary: Vocabulary
    hiding: Floats

    def mixture(self, seed: int) -> Mixture:
        grammar = build_grammar(self.references, self.texts)
        return Mixture(self.references, self.layouts, grammar, seed)


def read_material(folder: Path, seed: int) -> Material:
    """No word of a labelled page enters the vocabulary."""
    references, texts = read_references(folder), read_other_texts(folder)
    layouts = style_layouts(_CSL_STYLES, Random(seed))
    log.info("%d references, %d layouts from CSL styles", len(references), len(layouts))
    sample = Mixture(references, layouts, build_grammar(references, texts), seed)
    counts = count_features(chain(references, islice(sample, _VOCABULARY_SAMPLE)))
    return Material(references, layouts, texts, *build_vocabulary(counts, word_classes(seed)))


def base_tagger(material: Material, total: int, seed: int) -> Tagger:
    examples = encode(material.mixture(seed), material.vocabulary)
    return fit(untrained(material.vocabulary, seed), examples, total, material.hiding, seed)


def tuned_taggers(
    base: Tagger, material: Material, pages: Sequence[Page], total: int, seed: int
) -> Iterator[Tagger]:
    """For each part of the pages a tagger that has not seen it.

    Some of the examples are like those of the first stage, so that it is not forgotten.
    """
    written = (example for page in pages if not page.is_real for example in page.examples)
    start, hiding = extended(base, material.hiding, count_features(written))
    mixture = material.mixture(seed + 1)
    general = list(islice(encode(mixture, start.vocabulary), round(total * _GENERAL_SHARE)))
    varied = []
    for part in range(PARTS):
        own = [page for page in pages if page.part == part]
        examples = encode(variations(own, mixture.grammar, seed), start.vocabulary)
        varied.append(list(islice(examples, (total - len(general)) // (PARTS - 1))))
    for left_out in range(PARTS):
        lesson = list(chain(general, *(varied[p] for p in range(PARTS) if p != left_out)))
        Random(seed).shuffle(lesson)
        tuned = fit(start, iter(lesson), len(lesson), hiding, seed, _TUNING_RATE)
        yield averaged((start, tuned), _SHARES)


def averaged(taggers: Sequence[Tagger], shares: Sequence[float] | None = None) -> Tagger:
    """Taggers from one start stay so close that their mean knows what each has learnt."""
    weights = {
        name: np.average([t.weights[name] for t in taggers], 0, shares).astype(np.float32)
        for name in taggers[0].weights
    }
    return Tagger(taggers[0].vocabulary, weights)
