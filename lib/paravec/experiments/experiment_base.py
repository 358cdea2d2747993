"""One run of a notebook: its parameters, its data, its grids of runs, and their provenance."""

import json
import os
import platform
import time
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from IPython.display import display

from paravec.data import Corpus
from paravec.data.datasets.catalogue import DATASETS
from paravec.data.datasets.loading import Dataset, Named, in_catalogue, load_dataset
from paravec.experiments import (
    ledger,
    own_settings,
    plain_messages,
    plots,
    published_parameters,
    table_formats,
    users_datasets,
)
from paravec.experiments.claims import UNJUDGED_ROLES
from paravec.experiments.escaping import literal
from paravec.experiments.grid import combinations
from paravec.experiments.parameters_cell import ParametersCell
from paravec.experiments.privacy import CommonWords
from paravec.experiments.published_results import published_folder
from paravec.experiments.results_folder import results_folder
from paravec.experiments.run_table import Runs
from paravec.experiments.runs_csv import RunsFile
from paravec.experiments.table_formats import duration
from paravec.experiments.training_length import LengthCheck
from paravec.runs.corpus_cache import encode
from paravec.runs.record import Run
from paravec.runs.replay_or_train import BY_PROFILE, PROFILE, Cell, Supply
from paravec.storage.files import write_text
from paravec.storage.locations import relative_address
from paravec.storage.private import private_folder
from paravec.storage.run_inputs import RECORD_TO, cell_read_own_file

PACKAGES = ("paravec", "numpy", "numba", "scipy", "scikit-learn", "pandas", "matplotlib")
ROLES = {
    "paper": "the paper's data",
    "stand-in": "a stand-in for the paper's data: it can support a direction, not a printed value",
    "demo": "demo data",
    "user": "your own data",
}


class ExperimentBase:
    """The half of `Experiment` that gets results. The other half shows them."""

    def __init__(self, name: str, namespace: dict[str, Any]) -> None:
        plain_messages.install()
        self.name = name
        figures = Path(os.environ.get("PARAVEC_FIGURES") or published_folder() or "figures")
        self._cell = ParametersCell(name, namespace)
        self._settle_parameters(figures, namespace)
        self._parameters = self._cell.values()
        self._jobs = namespace.get("jobs", -1)
        self._output_dir = str(namespace.get("output_dir") or "")
        folder = Path(self._output_dir or results_folder(name, self._parameters))
        self.folder = folder.expanduser().absolute()
        self.folder.mkdir(parents=True, exist_ok=True)
        self._supply = Supply(name, figures if self._replay else None, self.say)
        own = own_settings.own_dataset({name: namespace[name] for name in self._cell.names})
        self._lengths = LengthCheck(self._supplied, own, self.say) if own else None
        self._named: dict[str, dict[str, Any]] = {}
        self._datasets: dict[str, Any] = {}
        self._runs = RunsFile(self.folder / "runs.csv", self._cell.names)
        self._labels: dict[str, None] = {}
        self._claims: dict[tuple[str, str], ledger.Claim] = {}
        self._started = time.perf_counter()
        plots.use_style()

    @property
    def judged(self) -> bool:
        """Whether printed numbers and answers apply: not on demo data, nor on a user's own."""
        return not self._roles(None).intersection(UNJUDGED_ROLES)

    @property
    def on_papers_data(self) -> bool:
        """Whether all the data is the paper's own, so that a gap to a printed number counts."""
        return self._roles(None) == {"paper"}

    @property
    def own(self) -> bool:
        """Whether any of the data is a user's own."""
        return "user" in self._roles(None)

    @property
    def private(self) -> Path:
        """The folder for whatever holds a user's texts. No report shows it, and git ignores it."""
        return private_folder(self.folder)

    def common_words(self) -> CommonWords | None:
        """The words that may be shown outside `private`; None if no text is a user's."""
        own = [d for d in self._datasets.values() if d.role == "user" and getattr(d, "texts", 0)]
        # Of a dataset that only a run has loaded, just the size is known.
        texts = [text for data in own if isinstance(data, Dataset) for text in data.texts]
        return CommonWords(texts) if own else None

    def datasets(self, *names: Named, limit: int = 0) -> dict[str, dict[str, Any]]:
        """Each dataset's title, and what `run` passes to `load_dataset`. An empty name is skipped.

        They are loaded here, so that a fault shows before any training; but a replay loads only
        the user's own.
        """
        found = {}
        for name in filter(None, names):
            title, asked = users_datasets.titled(name, limit, self._named)
            self._named[title] = found[title] = asked
        needed = [asked for asked in found.values() if not (self._replay and in_catalogue(asked))]
        loaded = [load_dataset(asked) for asked in needed]
        if own := [data.title for data in loaded if data.role == "user"]:
            self.say(
                f"## The paper's claims, asked of {literal(' and '.join(own))}\n\n"
                "Each gets one of four answers: holds, holds in part, does not hold, or cannot "
                "tell. Printed numbers are not judged, and nothing enters the published ledger."
            )
        self._meet(loaded)
        return found

    def settings(
        self, dataset: dict[str, Any], tuned: Mapping[str, Mapping[str, Any]], **given: Any
    ) -> dict[str, Any]:
        """`given`, with each None filled in, and a line that says how.

        The whole of a dataset that `tuned` names gets those values; any other data gets values
        that suit its size.
        """
        if not (blank := [name for name, value in given.items() if value is None]):
            return given
        title = next(title for title, asked in self._named.items() if asked == dataset)
        values, why = tuned.get(dataset["path"]), "as tuned to this corpus"
        if values is None or dataset["limit"]:
            self._refuse_download(title, dataset, blank)
            tokens = len(encode(load_dataset(dataset), min_count=1).tokens)
            values = users_datasets.suited(tokens)
            why = f"to suit its {tokens:,} tokens, in place of what was tuned to the paper's corpus"
        chosen = ", ".join(f"`{name}={values[name]:g}`" for name in blank)
        self.say(f"{literal(title)} gets {chosen}, {why}.")
        return given | {name: values[name] for name in blank}

    def uses(self, *datasets: Any, demo_notice: str = "") -> None:
        """Say which data the results come from. `demo_notice` replaces the usual one."""
        roles = {dataset.role for dataset in datasets}
        if "demo" in roles and not {"demo", "user"} & self._roles(None) and "user" not in roles:
            self.say(demo_notice or self._demo_notice())
        named = {dataset.name: dataset for dataset in datasets}
        self._datasets |= named
        lines = [
            f"- **{literal(d.title)}**, {ROLES[d.role]}. Source: {literal(d.source).rstrip('.')}. "
            f"Fingerprint `{d.fingerprint[:12]}`."
            for d in named.values()
        ]
        self.say("\n".join(lines))

    def grid(self, run: Callable[..., Any], /, **axes: Any) -> Runs:
        """Call `run` for every combination of the axes, and return all its results, labelled.

        An axis is a list of plain values; or a dict, whose keys label the values that `run` gets;
        or a function that gives one of those from the labels of earlier axes. `run` returns a dict
        of scores, or yields several. Runs go in parallel, and none is computed twice.

        On a reader's own texts, a model with `epochs="auto"` trains on while its validation score
        rises. One that is still rising at the end decides no claim.
        """
        self._refuse_stale_replay()
        cells, announced = combinations(axes), bool(self._supply.replayed)
        done = self._lengths.runs(run, cells) if self._lengths else self._supplied(run, cells)
        read = [entry for each in done for entry in each["inputs"] if "dataset" in entry]
        self._meet([SimpleNamespace(**entry) for entry in read])
        if self._supply.replayed and not announced:
            self.say(
                "> **Replayed.** From here on, a run that is in the published record is read from "
                "it, and not trained now. The last cell counts them."
            )
        runs = Runs.gather(list(axes), cells, done)
        self._labels |= dict.fromkeys(runs.labels)
        self._runs.add(run, cells, done, runs, self.own)
        self._warn_of_floor(runs)
        return runs

    def check_training_lengths(self, corpus: Corpus) -> None:
        """Have later grids, which train on `corpus`, check their epochs as on a reader's texts."""
        self._lengths = LengthCheck(self._supplied, corpus, self.say)

    def train_equally_long(self, *axes: str) -> None:
        """On a reader's own texts, runs that differ only in these axes get the first one's epochs.

        Use it where a treatment, such as a penalty, is compared with the same training without it.
        """
        if self._lengths:
            self._lengths.alike.update(axes)

    def say(self, markdown: str) -> None:
        """Show computed prose. Pass any text from the data through `literal` first."""
        display({"text/markdown": markdown, "text/plain": markdown}, raw=True)

    def finish(self) -> None:
        """Write claims.json and provenance.json, and say how long it all took.

        There, `seconds` is the notebook's own wall time. `run_cpu_seconds` is the CPU time that
        its runs took when they were computed, which a warm cache does not shorten.
        """
        self._refuse_stale_replay()
        self._supply.relabel()
        runs = self._runs.results()
        # Cached runs keep the time that they first took. Rows made from one run repeat its time.
        costs = runs["seconds"].dropna().unique() if "seconds" in runs else np.zeros(0)
        seeds = runs["seed"].dropna().unique() if "seed" in runs else []
        elapsed = time.perf_counter() - self._started
        provenance = {
            "notebook": self.name,
            "parameters": self._parameters,
            "seeds": sorted(int(seed) for seed in seeds),
            "data": {
                name: {"source": d.source, "fingerprint": d.fingerprint, "role": d.role}
                for name, d in self._datasets.items()
            },
            "versions": {"python": platform.python_version(), **{p: version(p) for p in PACKAGES}},
            "runs": len(costs),
            "run_cpu_seconds": round(float(costs.sum()), 1),
            "seconds": round(elapsed, 1),
        }
        if cell_read_own_file() or self._supply.read_own_file:
            provenance["read_own_file"] = True
        if self._labels:
            provenance |= {"labels": list(self._labels), "record": sorted(self._supply.keys)}
            provenance |= {"score": "accuracy", "replayed_runs": len(self._supply.replayed)}
        for name, content in (("claims", list(self._claims.values())), ("provenance", provenance)):
            text = json.dumps(content, indent=2, ensure_ascii=False)
            write_text(self.folder / f"{name}.json", text + "\n")
        cost = f"Its {len(costs)} runs took {duration(costs.sum())} of CPU time when computed."
        said = [
            f"**Run time.** This notebook took {duration(elapsed)}.",
            f"{cost} None is computed twice." if len(costs) else "",
            literal(self._supply.account()),
            # A batch names the folder itself, and its pages are shared and published.
            "" if PROFILE in os.environ else f"Its files are in {literal(self.folder)}.",
        ]
        self.say(" ".join(filter(None, said)))

    def _supplied(self, run: Callable[..., Any], cells: list[Cell]) -> list[Run]:
        return self._supply.runs(run, cells, self._jobs, self.own)

    def _settle_parameters(self, figures: Path, namespace: dict[str, Any]) -> None:
        """Check them. Those that the reader has not set give way to a replay, and to their data."""
        defaults, published = published_parameters.read(figures, self.name)
        # A notebook that is being published may have changed since that file was written.
        self._cell.check({} if os.environ.get(RECORD_TO) else defaults)
        self._replay = self._cell.asks_for_replay()
        free = self._cell.left_alone(defaults, os.environ.get(BY_PROFILE, "").split())
        replays = bool(self._replay and defaults) and PROFILE not in os.environ
        new = {name: published[name] for name in free if replays and name in published}
        values = {name: namespace[name] for name in self._cell.names} | new
        # A replay that only adds a reader's file to the paper's data must still find its runs.
        deciding = {"dataset": values.get("dataset")} if self._replay else values
        own = own_settings.own_dataset(deciding)
        if own and free:
            new |= own_settings.for_own_data(values, free, own)
        self._taken = self._cell.take(new)
        self._announce(bool(own), replays, self._cell.unlike(defaults | published | new))

    def _announce(self, is_own: bool, replays: bool, kept: list[str]) -> None:
        """Say which values were taken, and why."""
        said = []
        if is_own and self._taken:
            said.append("> **Settings to suit your data.**")
        elif replays:
            said.append("> **Replay, with the published settings.**")
        if self._taken:
            listed = ", ".join(f"`{name} = {value!r}`" for name, value in self._taken.items())
            said.append(f"In place of the defaults, it takes {listed}.")
        if replays and kept:
            said.append(f"It keeps what you set for {', '.join(f'`{name}`' for name in kept)}.")
        if self._taken and PROFILE not in os.environ:
            said.append("To keep a default, assign it in a new cell below the parameters.")
        if said:
            self.say(" ".join(said))

    def _refuse_stale_replay(self) -> None:
        """Running the parameters cell brings the demo's values back, among those taken."""
        differs = self._taken or self._replay or self._cell.asks_for_replay()
        if differs and self._cell.has_run_again():
            raise ValueError(
                "The parameters cell has run again. So that the settings are right, "
                "run the cell that makes the Experiment, and then those below it."
            )

    def _refuse_download(self, title: str, dataset: dict[str, Any], blank: list[str]) -> None:
        """A replay says how many runs it lacks before it downloads, and cannot yet know."""
        if self._replay and in_catalogue(dataset) and not DATASETS[dataset["path"]].find():
            raise FileNotFoundError(
                f"Here {' and '.join(blank)} must suit the size of {title}, which the record "
                f"does not give. Run `paravec data {dataset['path']}` to fetch it, or set them."
            )

    def _meet(self, datasets: list[Any]) -> None:
        """Announce those that are new."""
        if new := {data.name: data for data in datasets if data.name not in self._datasets}:
            self.uses(*new.values())

    def _warn_of_floor(self, runs: Runs) -> None:
        weak = table_formats.at_the_floor(runs.frame)
        labels = [label for label in runs.labels if label != "seed"]
        named = weak[labels].drop_duplicates().to_numpy()
        names = [literal(", ".join(map(str, row))) for row in named] or ["this model"]
        if len(weak):
            self.say(
                f"> **Warning: no better than the majority class:** {'; '.join(names[:6])}"
                f"{f'; and {len(names) - 6} more' if names[6:] else ''}. Comparisons with these "
                "say little. They may need more texts or more epochs, or another tokeniser."
            )

    def _mark(self) -> str:
        """What every output of a replay says, unless it is itself the record's publication."""
        self._refuse_stale_replay()
        replayed = self._supply.replayed and not self._supply.target
        return " Replayed from the published record." if replayed else ""

    def _chosen(self, data: Any) -> list[Any]:
        if data is None:
            return list(self._datasets.values())
        titled = {dataset.title: dataset for dataset in self._datasets.values()}
        chosen = [data] if hasattr(data, "role") or isinstance(data, str) else data
        return [titled[each] if isinstance(each, str) else each for each in chosen]

    def _roles(self, data: Any) -> set[str]:
        return {dataset.role for dataset in self._chosen(data)}

    def _demo_notice(self) -> str:
        path, folder = f"{self.name}/{self.name}.ipynb", published_folder()
        published = "`figures/` in the repository holds the published runs"
        # A tour's published run is a demo too, and must not send its reader to itself.
        data = ledger.provenance(folder / self.name).get("data", {}) if folder else {}
        if folder and (folder / path).is_file() and all(d["role"] != "demo" for d in data.values()):
            target = relative_address(folder / path, Path(self._output_dir))
            published = f"The published run is [figures/{path}]({target})"
        return (
            "> **This is a demo run**, on a little data so that it is quick. It shows how the "
            "experiment works, and says nothing about the papers: there are no printed numbers and "
            f"no answers. {published}."
        )
