"""Rebuild the reference tagger from the public sets. The same seed gives the same model."""

import argparse
import logging
from itertools import chain, islice
from pathlib import Path
from random import Random

from citation_styles.parser.tagger.model import WEIGHTS_FILE
from training.citations.csl import style_layouts
from training.citations.fitting import count_features, fit
from training.citations.mixture import Mixture
from training.citations.pools import build_grammar
from training.citations.sources import read_other_texts, read_references

_CSL_STYLES = 400
_VOCABULARY_SAMPLE = 20_000

log = logging.getLogger(__name__)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.citations", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the public sets")
    parser.add_argument("--output", type=Path, default=WEIGHTS_FILE)
    parser.add_argument("--examples", type=int, default=500_000, help="how many to learn from")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        references = read_references(arguments.data)
        grammar = build_grammar(references, read_other_texts(arguments.data))
    except OSError as error:
        parser.error(str(error))
    layouts = style_layouts(_CSL_STYLES, Random(arguments.seed))
    log.info("%d references, %d layouts from CSL styles", len(references), len(layouts))
    examples = iter(Mixture(references, layouts, grammar, arguments.seed))
    counts = count_features(chain(references, islice(examples, _VOCABULARY_SAMPLE)))
    fit(examples, arguments.examples, counts, arguments.seed).save(arguments.output)
    log.info("wrote %s", arguments.output)


if __name__ == "__main__":
    main()
