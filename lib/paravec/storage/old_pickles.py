"""Pickles name the module of each class, and four of the first release's have since moved."""

import sys
from pkgutil import resolve_name
from types import ModuleType

_MOVED = {
    "paravec.models.baselines": {
        "paravec.rivals.linear": ["BinarySVM", "JoinedSVM", "NBSVM", "TfidfSVM", "_LinearSVCInTurn"]
    },
    "paravec.models.centring": {
        "paravec.models.recentring": ["AllButTheTop", "Centre", "NormalizeVariance"],
        "paravec.models.sif": ["SIF"],
    },
    "paravec.models.relatives": {"paravec.rivals.pdc_hdc": ["HDC", "PDC"]},
    "paravec.models.sppmi": {"paravec.models.count_based": ["LSA", "SPPMI"]},
}


class _MovedModule(ModuleType):
    def __getattr__(self, name: str) -> type:
        for home, classes in _MOVED[self.__name__].items():
            if name in classes:
                return resolve_name(f"{home}:{name}")
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")


def register_moved_modules() -> None:
    """Let `pickle.load` find those classes. Nothing is imported until a pickle asks for one."""
    for name in _MOVED:
        sys.modules[name] = _MovedModule(name)
