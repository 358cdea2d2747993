"""The positivization paper's schemes, and rules for the settings that it does not give.

A scheme is named as in its tables: "Baseline", "Post", or a norm and the digits δw δc δd, as in
"L1 110". The runs here come from a grid with the axes dataset, model, scheme and strength.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from paravec.experiments.run_table import Runs

MATRICES = ("words", "contexts", "documents")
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


def matrices_in_words(scheme: str) -> str:
    """For a reader who has not met the digits: "a penalty on word vectors alone" for "L1 100"."""
    kinds = [name.removesuffix("s") for name in penalised(scheme)]
    if len(kinds) == 1:
        return f"a penalty on {kinds[0]} vectors alone"
    if len(kinds) == 2:
        return f"a penalty on {kinds[0]} and {kinds[1]} vectors"
    return "a penalty on all vectors"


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
    frame = runs.frame.copy()
    is_erased = frame["vectors"] == "Post"
    frame.loc[is_erased, "scheme"] = "Post"
    frame["mass left"] = np.where(is_erased, 0.0, np.nan)
    frame["still negative"] = np.where(is_erased, 0.0, np.nan)

    baselines = frame[frame["scheme"] == "Baseline"]
    penalties = frame[~frame["scheme"].isin(UNPENALISED)]
    for (dataset, scheme), rows in penalties.groupby(["dataset", "scheme"]):
        masses = [f"{matrix}_negative_mean" for matrix in penalised(scheme)]
        shares = [f"{matrix}_negative_mass" for matrix in penalised(scheme)]
        before = baselines.loc[baselines["dataset"] == dataset, masses].mean()
        frame.loc[rows.index, "mass left"] = 100 * (rows[masses] / before).mean(axis=1)
        frame.loc[rows.index, "still negative"] = rows[shares].max(axis=1)
    return replace(runs, frame=frame)


def schedules(
    model: BaseEstimator, epochs: Sequence[int | str], rates: Sequence[float]
) -> dict[str, BaseEstimator]:
    """A copy of `model` for each length of training and each learning rate, the shortest first."""
    copies = {}
    for length, rate in product(sorted(epochs), sorted(rates)):
        how_long = {1: "1 epoch", "auto": "enough epochs"}.get(length, f"{length} epochs")
        name = f"{how_long} at rate {rate:g}"
        copies[name] = clone(model).set_params(epochs=length, learning_rate=rate)
    return copies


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
    if not schemes:
        raise ValueError("The search needs a scheme or more, such as 'L1 001'.")
    most_left = 100 - removed
    powers = {scheme: _first_power(scheme, start) for scheme in schemes}
    left: dict[str, dict[float, float]] = {scheme: {} for scheme in schemes}
    while powers:  # all the schemes take each step together, so that their runs go in parallel
        runs = train({scheme: [_ten_to(power)] for scheme, power in powers.items()})
        next_powers = {}
        for scheme, power in powers.items():
            mass = runs.where(scheme=scheme).frame["mass left"].mean()
            left[scheme][_ten_to(power)] = mass
            following = power - 1 if mass <= most_left else power + 1
            if following in POWERS and _ten_to(following) not in left[scheme]:
                next_powers[scheme] = following
        powers = next_powers

    table = pd.DataFrame(left).sort_index()
    chosen = [weakest_enough(table[scheme].dropna(), removed) for scheme in table]
    table = table.T.rename(columns="λ = {:g}".format)
    return table.assign(chosen=chosen).rename_axis("scheme")


def weakest_enough(mass_left: pd.Series, removed: float) -> float:
    """The weakest strength in the index that removes `removed`%, or else the strongest."""
    enough = mass_left[mass_left <= 100 - removed]
    return float(min(enough.index, default=max(mass_left.index)))


def _first_power(scheme: str, start: Mapping[str, float]) -> int:
    penalised(scheme)  # refuses a misspelt scheme
    norm = scheme[:2]
    if start.get(norm, 0) <= 0:
        raise ValueError(f"The scheme {scheme} needs a first strength above 0 for {norm}.")
    return int(np.clip(round(np.log10(start[norm])), POWERS[0], POWERS[-1]))


def _ten_to(power: int) -> float:
    return float(f"1e{power}")
