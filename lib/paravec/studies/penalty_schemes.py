"""The positivization paper's schemes, and rules for the settings that it does not give.

A scheme is named as in its tables: "Baseline", "Post", or a norm and the digits δw δc δd, as in
"L1 110". The runs here come from a grid with the axes dataset, model, scheme and strength.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from paravec.experiments.claims import TOLERANCE
from paravec.experiments.run_table import Runs

MATRICES = {"words": "W", "contexts": "C", "documents": "D"}
UNPENALISED = ("Baseline", "Post")
# Past 10, a step overshoots zero by more than it corrects, and training diverges.
POWERS = range(-6, 2)


def penalised(scheme: str) -> tuple[str, ...]:
    """The matrices that a scheme penalises: ("words", "contexts") for "L1 110"."""
    if not re.fullmatch(r"L[12] (?!000)[01]{3}", scheme):
        raise ValueError(
            f"{scheme!r} is not a scheme. Write L1 or L2, a space, and a 0 or 1 for each of "
            "words, contexts and documents, with at least one 1: 'L1 110'."
        )
    return tuple(name for name, digit in zip(MATRICES, scheme[3:], strict=True) if digit == "1")


def in_words(scheme: str, strength: float) -> str:
    """A scheme for a reader who has not met the digits: "L1 on words and contexts, λ = 0.1"."""
    if scheme in UNPENALISED:
        return "negative entries erased" if scheme == "Post" else "no positivization"
    names = penalised(scheme)
    matrices = "all three matrices" if len(names) == 3 else " and ".join(names)
    return f"{scheme[:2]} on {matrices}, λ = {strength:g}"


def with_scheme(
    model: BaseEstimator, scheme: str, seed: int, strength: float = 0.0
) -> BaseEstimator:
    """A copy of `model` that trains under a scheme."""
    copy = clone(model).set_params(random_state=seed)
    if scheme == "Baseline":
        return copy
    return copy.set_params(
        penalize=penalised(scheme), penalty=scheme[:2].lower(), penalty_strength=float(strength)
    )


def with_mass_left(runs: Runs) -> Runs:
    """The runs with Post as a scheme of its own, and two measures of what is left negative.

    "mass left" is the summed size of the negative entries, in per cent of the baseline's, averaged
    over the penalised matrices. Shrinking a matrix lowers that too, so "still negative" is the
    negative share of the most negative of them.
    """
    frame = runs.frame.assign(**{"mass left": np.nan, "still negative": np.nan})
    erased = frame["vectors"] == "Post"
    frame.loc[erased, ["scheme", "mass left", "still negative"]] = "Post", 0.0, 0.0
    for (dataset, scheme), rows in frame.groupby(["dataset", "scheme"], sort=False):
        if scheme not in UNPENALISED:
            baseline = frame[(frame["dataset"] == dataset) & (frame["scheme"] == "Baseline")]
            masses = [f"{matrix}_negative_mean" for matrix in penalised(scheme)]
            shares = [f"{matrix}_negative_mass" for matrix in penalised(scheme)]
            left = rows[masses] / baseline[masses].mean()
            frame.loc[rows.index, "mass left"] = 100 * left.mean(axis=1)
            frame.loc[rows.index, "still negative"] = rows[shares].max(axis=1)
    return replace(runs, frame=frame)


def schedules(
    model: BaseEstimator, epochs: Sequence[int], rates: Sequence[float]
) -> dict[str, BaseEstimator]:
    """A copy of `model` for each length of training and each learning rate, the shortest first."""
    return {
        schedule_name(n, rate): clone(model).set_params(epochs=n, learning_rate=rate)
        for n in sorted(epochs)
        for rate in sorted(rates)
    }


def schedule_name(epochs: int, rate: float) -> str:
    return f"{epochs} epoch{'s' * (epochs != 1)} at rate {rate:g}"


def well_trained(runs: Runs) -> str:
    """The model with the fewest epochs that comes within a point of the best validation accuracy.

    Longer training gains nothing that a validation split could tell from noise. Among models of
    that length, the highest validation accuracy decides.
    """
    baselines = runs.where(scheme="Baseline").frame
    scores = baselines.groupby(["epochs", "model"])["validation_accuracy"].mean().astype(float)
    scores = scores.fillna(0)  # a handful of texts leaves none for validation
    good = scores[scores >= scores.max() - TOLERANCE]
    fewest = good.index.get_level_values("epochs").min()
    return str(good[fewest].idxmax())


def search_strengths(
    train: Callable[[dict[str, list[float]]], Runs],
    schemes: Sequence[str],
    start: Mapping[str, float],
    removed: float,
) -> pd.DataFrame:
    """For each scheme, find the weakest power of ten that removes `removed`% of the negative mass.

    `train` maps schemes and their strengths to runs `with_mass_left`. From its norm's entry in
    `start`, a strength falls while it is enough and rises while it is not. The table has the mass
    left at each strength tried, and the one "chosen", which is the strongest if none is enough.
    No score is looked at.
    """
    if not schemes or not all(penalised(s) and start.get(s[:2], 0) > 0 for s in schemes):
        raise ValueError(
            f"The search needs a scheme or more, and a first strength above 0 for each one's norm, "
            f"but got {list(schemes)} and {dict(start)}."
        )
    powers = {
        s: int(np.clip(round(np.log10(start[s[:2]])), POWERS[0], POWERS[-1])) for s in schemes
    }
    left: dict[str, dict[float, float]] = {scheme: {} for scheme in schemes}
    while powers:
        runs = train({scheme: [_ten_to(power)] for scheme, power in powers.items()})
        for scheme, power in list(powers.items()):
            mass = left[scheme][_ten_to(power)] = (
                runs.where(scheme=scheme).frame["mass left"].mean()
            )
            powers[scheme] += -1 if mass <= 100 - removed else 1
            if _ten_to(powers[scheme]) in left[scheme] or powers[scheme] not in POWERS:
                del powers[scheme]

    chosen = [
        min((x for x, mass in tried.items() if mass <= 100 - removed), default=max(tried))
        for tried in left.values()
    ]
    table = pd.DataFrame(left).sort_index().T.rename(columns="λ = {:g}".format)
    return table.assign(chosen=chosen).rename_axis("scheme")


def strength_note(removed: float) -> str:
    """That rule, for a claim's note."""
    return (
        f"The paper gives no λ. Ours is the weakest power of ten that removes {removed:g}% of the "
        "negative mass, and with all three matrices penalised, also a tenth of that."
    )


def _ten_to(power: int) -> float:
    return float(f"1e{power}")
