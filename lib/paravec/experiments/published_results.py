"""Finding the published results, which a checkout has and an installed package does not."""

import os
from pathlib import Path

from paravec.experiments import ledger
from paravec.storage.locations import relative_address
from paravec.storage.run_inputs import RECORD_TO

OF_BATCH = "These answers come from the other notebooks of **this batch**, and not from this one."
PUBLISHED = (
    "These answers come from the **published** runs of the other notebooks, not from this one."
)


def published_folder() -> Path | None:
    """The figures/ folder of the checkout that holds the current folder, or this code."""
    for folder in (Path.cwd(), *Path.cwd().parents, *Path(__file__).parents):
        if (folder / "figures" / "claims.md").is_file():
            return folder / "figures"
    return None


def best_ledger(output_dir: str) -> str:
    """The headline claims of the batch around `output_dir` if it has any, else the published."""
    claims = ledger.read_claims(Path(output_dir).parent) if output_dir else []
    folder = published_folder()
    if ledger.overview(claims):
        root = "../"
        # A published tour reads the same whether it ran in a batch or, when verified, alone.
        origin = PUBLISHED if os.environ.get(RECORD_TO) else OF_BATCH
    elif folder and ledger.overview(claims := ledger.read_claims(folder, published=True)):
        root = f"{relative_address(folder, Path(output_dir))}/"
        origin = PUBLISHED
    else:
        return (
            "There are no answers to show here. The published ones are in `figures/claims.md` in "
            "the repository, and `paravec run standard` computes your own."
        )
    whole = f"The [ledger]({root}claims.md) has every claim, and the rules."
    return f"{origin} {whole}\n\n{ledger.overview(claims, root)}"
