"""What each positivization scheme changes: the tables that its notebooks share."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import pandas as pd

from paravec.experiments.estimate_table import COMPARISON, Estimates, in_a_sentence
from paravec.experiments.run_table import Runs
from paravec.experiments.table_formats import FLOOR
from paravec.studies.penalty_schemes import UNPENALISED, matrices_in_words


def from_baseline(
    runs: Runs, per: str | Iterable[str] = (), printed: pd.Series | None = None
) -> Estimates:
    """`Runs.difference` from the baseline, with a row for each scheme at each of its strengths.

    A row's labels are `scheme`, `λ` if it is a penalty, and those in `per`.
    """
    baseline = runs.where(scheme="Baseline")
    rows = []
    for (scheme, strength), cell in runs.by("scheme", "strength").items():
        named = {"scheme": scheme} if scheme in UNPENALISED else {"scheme": scheme, "λ": strength}
        pair = Runs.concat([cell, baseline])
        for row in pair.difference("scheme", scheme, minus="Baseline", per=per, printed=printed):
            labels = named | row.labels
            del labels[COMPARISON]
            rows.append(replace(row, labels=labels))
    return Estimates(tuple(rows))


def by_matrices(changes: Estimates) -> Estimates:
    """The mean change of the penalties that act on the same matrices, labelled as `penalised`."""
    rows = []
    for row in changes:
        scheme = row.labels["scheme"]
        if scheme not in UNPENALISED:
            labels = {"penalised": matrices_in_words(scheme)} | row.labels
            rows.append(replace(row, labels=labels))
    return Estimates(tuple(rows)).pooled("scheme", "λ")


def on_each(penalties: Estimates) -> str:
    """The rows of `by_matrices`, for a sentence about a penalty: "+0.2 on word vectors alone"."""
    return penalties.listed("{penalised}").replace("a penalty on", "on")


def spans(changes: Estimates) -> str:
    """The penalties' range of changes, for a sentence: "-3.6 to -0.1 on all vectors"."""
    schemes: dict[str, list[str]] = {}
    for row in changes:
        scheme = row.labels["scheme"]
        schemes.setdefault(matrices_in_words(scheme), []).append(scheme)
    phrases = [
        f"{changes.where(scheme=own).span()} {name.removeprefix('a penalty ')}"
        for name, own in schemes.items()
    ]
    return in_a_sentence(phrases)


def extremes(penalties: Estimates) -> str:
    """The highest and the lowest row of `by_matrices`, for a sentence."""
    ordered = sorted(penalties, key=lambda row: row.estimate.value, reverse=True)
    return Estimates(tuple(ordered[:1] + ordered[1:][-1:])).listed("with {penalised}")


def at_a_tenth(weaker: Runs) -> str:
    """A sentence on the runs at a tenth of the chosen strengths, if any are penalised."""
    schemes = [scheme for scheme in weaker.by("scheme") if scheme not in UNPENALISED]
    if not schemes:
        return ""
    changes = from_baseline(weaker).where(scheme=schemes)
    least_left = weaker.where(scheme=schemes).frame.groupby("scheme")["mass left"].mean().min()
    return (
        f"At a tenth of the strength, which leaves {least_left:.0f}% of the negative mass or more, "
        f"the change is {spans(changes)}."
    )


def means(runs: Runs, titles: Mapping[str, str]) -> pd.DataFrame:
    """These columns under new titles, averaged over seeds: a row for each scheme and strength."""
    table = runs.frame.groupby(["scheme", "strength"], sort=False)[list(titles)].mean()
    table = table.reset_index("strength").rename(columns={"strength": "λ", **titles})
    table["λ"] = table["λ"].mask(table.index.isin(UNPENALISED))
    return table


def matrix_table(runs: Runs, measure: str) -> pd.DataFrame:
    """One measure of `sign_profile`, such as "zeros", for each of the three matrices."""
    titles = {
        f"words_{measure}": "words (W)",
        f"contexts_{measure}": "contexts (C)",
        f"documents_{measure}": "documents (D)",
    }
    return means(runs, titles)


def accuracy_table(runs: Runs) -> pd.DataFrame:
    """Accuracy and macro F1 beside the negative mass left, with the majority class as a floor."""
    titles = {
        "accuracy": "accuracy",
        "macro_f1": "macro F1",
        "mass left": "mass left",
        "still negative": "still negative",
    }
    table = means(runs, titles)
    spread = runs.frame.groupby(["scheme", "strength"], sort=False)["accuracy"].std()
    table.insert(2, "accuracy sd", spread.to_numpy())

    baseline = runs.where(scheme="Baseline").frame
    floor = {"accuracy": baseline["majority"].mean(), "macro F1": baseline["majority_f1"].mean()}
    return pd.concat([table, pd.DataFrame(floor, index=[FLOOR])]).rename_axis("scheme")
