"""Values that no notebook can run with, refused before anything is trained.

The notebooks share their parameters' names, so this one table serves them all.
"""

from collections.abc import Mapping
from numbers import Real
from typing import Any

# Lists that a notebook's tables are made of. Any other list may be left empty.
NEEDED = (
    "costly_seeds", "decays", "global_weights", "learning_rates", "limits", "models",
    "pairwise_weights", "scales", "schemes", "sparse_cs", "stages", "strengths", "svm_cs", "swept",
    "theory_sizes", "vector_sizes", "weights",
)  # fmt: skip
EXCEPT = ("figure1_clusters", "weights")  # they only add a picture
# The least value of a parameter whose name ends so, or of each member if it is a list.
LEAST = {"epochs": 1, "stages": 1, "vector_size": 1, "vector_sizes": 1, "_folds": 2}


def check_limits(value: Any, default: Any, name: str, notebook: str) -> None:
    """Raise an error that reads on from the parameter's name."""
    is_empty = isinstance(value, list | tuple | range | Mapping) and not value
    if is_empty and default and name in NEEDED and (notebook, name) != EXCEPT:
        raise ValueError(f"needs at least one value, such as {default!r}")
    numbers = value if isinstance(value, list | tuple | range) else [value]
    for ending, least in LEAST.items():
        for number in numbers if name.endswith(ending) else []:
            if isinstance(number, Real) and number < least:
                raise ValueError(f"must be {least} or more, not {number}")
