"""Making the probabilities of hits come true, by what the members say of sites they never saw."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from training.lists.measuring import Outcome

_BANDS = (0, 0.5, 0.8, 0.9, 0.97, 1.01)


def observations(pages: list[list[Outcome]]) -> dict[str, list[tuple[float, bool]]]:
    """For `own` and `sureness`: what was said of each entry that was taken, and whether it held."""
    said: dict[str, list[tuple[float, bool]]] = {"own": [], "sureness": []}
    for found in pages:
        sections = {o.section for o in found if o.verdict in ("whole", "miscut")}
        for entry, is_taken, verdict, _, section in found:
            if is_taken and verdict != "ignored":
                said["own"].append((entry.own, section in sections))
                if section in sections:
                    said["sureness"].append((entry.sureness, verdict == "whole"))
    return said


def fit_line(observed: list[tuple[float, bool]]) -> tuple[float, float]:
    """The slope and offset that the log odds need (Platt scaling)."""
    said, held = np.array(observed).T
    odds, signs = logit(said), 2 * held - 1
    best = minimize(
        lambda line: np.logaddexp(0, -signs * (line[0] * odds + line[1])).mean(), (1, 0)
    )
    return float(best.x[0]), float(best.x[1])


def reliability(observed: list[tuple[float, bool]]) -> str:
    said, held = np.array(observed).T
    slope, offset = fit_line(observed)
    scaled = expit(slope * logit(said) + offset)
    bands = np.digitize(scaled, _BANDS)
    return "; ".join(
        f"{(bands == band).sum()} at {scaled[bands == band].mean():.2f}"
        f" hold {held[bands == band].mean():.2f}"
        for band in np.unique(bands)
    )
