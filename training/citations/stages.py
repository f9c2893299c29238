"""The tagger's two stages: references and templates first, then real lists among them."""

import logging
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from citation_styles.parser.tagger.batch import Floats
from citation_styles.parser.tagger.features import Vocabulary
from citation_styles.parser.tagger.model import Tagger
from citation_styles.parser.tagger.network import Weights
from training.citations.csl import style_layouts
from training.citations.examples import Example
from training.citations.fitting import Encoded, encode, fit, untrained
from training.citations.lists import FOLDS, Page, variations
from training.citations.mixture import Mixture
from training.citations.pools import build_grammar
from training.citations.sources import read_other_texts, read_references
from training.citations.vocabulary import build_vocabulary, count_features, word_classes

_CSL_STYLES = 400
_VOCABULARY_SAMPLE = 20_000
_TUNING_RATE = 0.35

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
) -> tuple[Tagger, dict[int, Tagger]]:
    """The tagger that has seen all pages, and for each fold one that has not seen that."""
    mixture = material.mixture(seed + 1)
    general = list(islice(encode(mixture, base.vocabulary), total // 2))
    real = {
        fold: list(
            islice(
                encode(variations(own, mixture.grammar, seed), base.vocabulary),
                round(total / 2 * len(own) / len(pages) * FOLDS / (FOLDS - 1)),
            )
        )
        for fold in range(FOLDS)
        if (own := [page for page in pages if page.fold == fold])
    }
    lessons = [[e for fold in real if fold != left for e in real[fold]] for left in (*real, None)]
    tune = partial(_tuned, base.weights, material.hiding, general, seed)
    with ProcessPoolExecutor(2) as pool:
        *held_out, whole = (Tagger(base.vocabulary, weights) for weights in pool.map(tune, lessons))
    return whole, dict(zip(real, held_out, strict=True))


def _tuned(
    weights: Weights, hiding: Floats, general: list[Encoded], seed: int, real: list[Encoded]
) -> Weights:
    """Half of the examples are those of the first stage, so that it is not forgotten."""
    Random(seed).shuffle(real)
    examples = chain.from_iterable(zip(cycle(general), real))
    start = Tagger(Vocabulary({}), weights)
    return fit(start, examples, 2 * len(real), hiding, seed, _TUNING_RATE).weights
