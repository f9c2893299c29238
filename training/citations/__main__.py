"""Rebuild the tagger and the models of type and confidence. The same seed gives the same models."""

import argparse
import json
import logging
from pathlib import Path
from tempfile import TemporaryDirectory

from citation_styles.parser.tagger.model import WEIGHTS_FILE, Tagger
from extractor.pages.entries.models import MODELS_FILE
from training.citations.held_out import fit_models, predictions, tag_pages
from training.citations.lists import read_pages
from training.citations.stages import averaged, base_tagger, read_material, tuned_taggers
from training.pages import all_pages


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.citations", description=__doc__)
    parser.add_argument("corpus", type=Path, help="holds references/train and the labelled pages")
    parser.add_argument("--held-out", type=Path, help="write the held-out predictions to this file")
    parser.add_argument(
        "--base", type=Path, help="keep the first stage here; reuse it if it exists"
    )
    parser.add_argument("--examples", type=int, default=500_000, help="for the first stage")
    parser.add_argument("--tuning", type=int, default=80_000, help="examples for the second stage")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    seed = arguments.seed
    try:
        material = read_material(arguments.corpus / "references" / "train", seed)
        pages = read_pages(all_pages(arguments.corpus))
    except OSError as error:
        parser.error(str(error))
    with TemporaryDirectory() as folder:
        # Saving rounds the weights, so a new first stage is read back like a kept one.
        path = arguments.base or Path(folder, "base.npz")
        if not path.exists():
            base_tagger(material, arguments.examples, seed).save(path)
        base = Tagger.load(path)
    if base.vocabulary.rows != material.vocabulary.rows:
        parser.error(f"{path} was trained with other templates, sets or another seed")
    held_out = list(tuned_taggers(base, material, pages, arguments.tuning, seed))
    read = tag_pages(pages, held_out)
    models = fit_models(read, seed)
    averaged(held_out).save(WEIGHTS_FILE)
    models.save(MODELS_FILE)
    if arguments.held_out:
        lines = (json.dumps(page) + "\n" for page in predictions(read))
        arguments.held_out.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
