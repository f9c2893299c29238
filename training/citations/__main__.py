"""Rebuild the tagger and the models of type and confidence. The same seed gives the same models."""

import argparse
import json
import logging
from pathlib import Path

from citation_styles.parser.tagger.model import WEIGHTS_FILE, Tagger
from extractor.pages.entries.models import MODELS_FILE
from training.citations.held_out import fit_models, predictions
from training.citations.lists import read_pages
from training.citations.stages import base_tagger, read_material, tuned_taggers


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.citations", description=__doc__)
    parser.add_argument("references", type=Path, help="the folder that holds the public sets")
    parser.add_argument("pages", type=Path, nargs="+", help="folders of labelled pages")
    parser.add_argument("--held-out", type=Path, help="write the held-out predictions to this file")
    parser.add_argument(
        "--base", type=Path, help="keep the first stage here; reuse it if it exists"
    )
    parser.add_argument("--examples", type=int, default=500_000, help="for the first stage")
    parser.add_argument("--tuning", type=int, default=50_000, help="examples for the second stage")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    seed, kept = arguments.seed, arguments.base
    try:
        material, pages = read_material(arguments.references, seed), read_pages(arguments.pages)
    except OSError as error:
        parser.error(str(error))
    if kept and kept.exists():
        base = Tagger.load(kept)
        if base.vocabulary.rows != material.vocabulary.rows:
            parser.error(f"{kept} was trained with other templates, sets or another seed")
    else:
        base = base_tagger(material, arguments.examples, seed)
        if kept:
            base.save(kept)
    tagger, held_out = tuned_taggers(base, material, pages, arguments.tuning, seed)
    models, read = fit_models(pages, held_out, seed)
    tagger.save(WEIGHTS_FILE)
    models.save(MODELS_FILE)
    if arguments.held_out:
        lines = (json.dumps(page) + "\n" for page in predictions(read))
        arguments.held_out.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
