"""Which features get weights of their own, and which words share those of their class."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.cluster.vq import kmeans2

from citation_styles.parser.tagger import features
from citation_styles.parser.tagger.batch import Floats
from citation_styles.parser.tagger.features import Vocabulary, key_of
from citation_styles.parser.tagger.model import Tagger
from citation_styles.parser.tokens import tokenize
from training.citations.examples import Example

MAX_FEATURES = 50_000
_MAX_NEW_FEATURES, _FEWEST_USES = 6000, 3
_ENCODER = "google-bert/bert-base-multilingual-cased"
_CLASSES = 500
_DIMENSIONS = 128


def count_features(examples: Iterable[Example]) -> Counter[str]:
    """Words count once per distinct field, so that rendering a title again adds nothing."""
    fields: set[str] = set()
    counts: Counter[str] = Counter()
    gaps: Counter[str] = Counter()
    layout: set[str] = set()
    for example in examples:
        fields.update(piece.text.lower() for piece in example.pieces)
        tokens = tokenize(example.text, example.spans)
        gaps.update(tokens.gaps)
        layout.update(
            *map(features.hint_features, set(tokens.hints)),
            *map(features.line_features, set(features.lines_of(tokens))),
            *map(features.enclosure_features, set(features.enclosures_of(tokens))),
        )
    words = Counter(word for text in sorted(fields) for word in tokenize(text).words)
    for word, count in words.items():
        for name in features.word_features(word)[: features.CLASS_FEATURE]:
            counts[name] += count
        # The fields were put into lower case, which hid the other shapes.
        for form in (word.upper(), word.title()):
            counts.update(features.word_features(form)[features.SHAPE_FEATURES])
    for gap, count in gaps.items():
        for name in features.gap_features(gap, "<") + features.gap_features(gap, ">"):
            counts[name] += count
    counts.update(dict.fromkeys(sorted(layout), len(words)))
    del counts[""]
    return counts


def build_vocabulary(counts: Counter[str], classes: Mapping[str, int]) -> tuple[Vocabulary, Floats]:
    """With each row's chance of being hidden in training.

    Hiding rare features as often as new text would lack them teaches the model to do without.
    """
    frequent = [(name, count) for name, count in counts.most_common(MAX_FEATURES) if count > 1]
    first_class = len(frequent) + 1
    rows = {key_of(features.class_feature(word)): first_class + n for word, n in classes.items()}
    rows |= {key_of(name): row for row, (name, _) in enumerate(frequent, 1)}
    hiding = np.zeros(max(rows.values()) + 1, np.float32)
    hiding[1:first_class] = [_hiding(count) for _, count in frequent]
    return Vocabulary(rows), hiding


def extended(tagger: Tagger, hiding: Floats, counts: Counter[str]) -> tuple[Tagger, Floats]:
    """With blank rows for what only lists show: their company, and the features in `counts`."""
    rows, embedding = tagger.vocabulary.rows, tagger.weights["embedding"]
    shares = dict.fromkeys(chain(*map(features.company_features, "wg")), counts.total())
    new = [
        (key, count)
        for name, count in (*shares.items(), *counts.most_common())
        if count >= _FEWEST_USES and (key := key_of(name)) not in rows
    ][:_MAX_NEW_FEATURES]
    rows = {**rows, **{key: row for row, (key, _) in enumerate(new, len(embedding))}}
    weights = tagger.weights | {"embedding": np.pad(embedding, ((0, len(new)), (0, 0)))}
    chances = np.array([_hiding(count) for _, count in new], np.float32)
    return Tagger(Vocabulary(rows), weights), np.concatenate((hiding, chances))


def _hiding(count: int) -> float:
    return 1.2 / (1.2 + count)


def word_classes(seed: int) -> dict[str, int]:
    """The whole words of a multilingual encoder, clustered by its embeddings.

    So the tagger knows a given name, a town or a month that no example has shown it.
    """
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    words = Path(hf_hub_download(_ENCODER, "vocab.txt")).read_text("utf-8").split("\n")
    # Scripts from Armenian onwards are split into pieces that are no words.
    rows = [n for n, w in enumerate(words) if len(w) > 1 and w.isalpha() and max(w) < "\u0530"]
    with safe_open(hf_hub_download(_ENCODER, "model.safetensors"), "np") as arrays:
        vectors = arrays.get_tensor("bert.embeddings.word_embeddings.weight")[rows]
    vectors -= vectors.mean(axis=0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -_DIMENSIONS:]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    _, classes = kmeans2(vectors, _CLASSES, iter=15, minit="points", seed=seed)
    known = dict(zip((words[row] for row in rows), classes.tolist(), strict=True))
    # A title may capitalise any word, which then is still no name.
    return {word.title(): number for word, number in known.items() if word.islower()} | known
