"""pyproject.toml is the one list of dependencies; the other files must agree with it."""

import re
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
LOCK = [
    line
    for line in (ROOT / "requirements.lock").read_text(encoding="utf-8").splitlines()
    if not line.startswith("#")
]


def specifiers(lines):
    # conda-forge's NAME-base or NAME-core is NAME without its optional extras.
    return {
        re.sub("-(base|core)$", "", canonicalize_name(requirement.name)): requirement.specifier
        for requirement in map(Requirement, lines)
    }


def test_the_conda_environment_has_the_same_dependencies():
    environment = yaml.safe_load((ROOT / "environment.yml").read_bytes())
    *conda, rest = environment["dependencies"]
    *pip, itself = rest["pip"]
    listed = specifiers(conda + pip)
    assert itself == "-e ."
    assert listed.pop("python") == SpecifierSet(PROJECT["requires-python"])
    del listed["pip"]
    assert listed == specifiers(PROJECT["dependencies"] + EXTRAS["dask"] + EXTRAS["lab"])


def test_the_lock_holds_exact_versions_and_no_addresses():
    assert [line for line in LOCK if not re.fullmatch(r"[\w.-]+==[\w.]+( ; [^@/]+)?", line)] == []


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13"])
def test_the_lock_meets_every_dependency(python):
    setting = {"python_version": python, "python_full_version": f"{python}.0"}
    locked = {
        canonicalize_name(pin.name): next(iter(pin.specifier)).version
        for pin in map(Requirement, LOCK)
        if not pin.marker or pin.marker.evaluate(setting)
    }
    wanted = specifiers(PROJECT["dependencies"] + EXTRAS["dask"] + EXTRAS["lab"] + EXTRAS["dev"])
    unmet = [name for name in wanted if name not in locked or locked[name] not in wanted[name]]
    assert not unmet, "run `make lock`"


def test_installing_leaves_colabs_own_kernel_alone():
    colab = {"ipython": "7.34.0", "ipykernel": "6.17.1", "jupyter-client": "7.4.9"}
    colab["requests"] = "2.32.4"
    wanted = specifiers(PROJECT["dependencies"])
    assert [name for name, version in colab.items() if version not in wanted[name]] == []


def test_the_citation_names_this_version():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_bytes())["version"] == PROJECT["version"]
