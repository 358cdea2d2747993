import json
from types import SimpleNamespace

import numpy as np
import pytest

from paravec.experiments import Estimates, Experiment, claims
from paravec.experiments.intervals import Estimate

YES, IN_PART, NO, UNSURE = claims.Answer


def between(low, high, seeds=3):
    return Estimate((low + high) / 2, low, high, seeds, items=1000, signed=True)


def parts(*intervals):
    return {f"part {number}": between(*ends) for number, ends in enumerate(intervals)}


@pytest.mark.parametrize(
    ("check", "answer"),
    [
        (claims.no_effect(between(-1.1, 0.2), margin=1.5), YES),
        (claims.no_effect(between(-0.9, 0.9)), YES),
        (claims.no_effect(between(-1.1, 0.2)), UNSURE),
        (claims.no_effect(between(-5, -1.1)), NO),
        (claims.no_effect(between(1.1, 5)), NO),
        (claims.no_worse(between(-3, -2), margin=2.5), UNSURE),
        (claims.no_worse(between(-0.5, 6)), YES),
        (claims.no_worse(between(-3, -2)), NO),
        (claims.gain(between(0.1, 0.5)), YES),
        (claims.gain(between(-0.1, 1.1)), UNSURE),
        (claims.gain(between(-0.1, 0.9)), NO),  # not even a point
        (claims.gain(between(-0.1, 0.9), margin=0), UNSURE),
        (claims.gain(between(-2, -1)), NO),
        (claims.loss(between(-3, -2)), YES),
        (claims.loss(between(-0.2, 0.2)), NO),
        (claims.loss(between(-1.2, 0.2)), UNSURE),
        (claims.above(between(11, 12), 10), YES),
        (claims.above(between(0.1, 0.5), 1), NO),  # a gain, but not a large one
        (claims.above(between(9, 12), 10), UNSURE),
        (claims.below(between(11, 12), 10), NO),
        (claims.gain(Estimate(5, 5, 5, seeds=1, items=0)), UNSURE),  # it has no interval
        (claims.holds(np.True_, "", ""), YES),
        (claims.holds(False, "", ""), NO),
        (claims.holds(None, "", ""), UNSURE),
    ],
)
def test_one_comparison(check, answer):
    assert check.answer is answer


@pytest.mark.parametrize(
    ("ends", "answer"),
    [
        ([(0.01, 4), (0.01, 4)], YES),  # parts that all agree need no correction
        ([(2, 4), (-4, -2)], IN_PART),
        ([(2, 4), (-2, 4)], UNSURE),  # every part must hold
        ([(2, 4), (-2, 4), (-2, 4)], UNSURE),
        ([(-4, -2), (-2, 4), (-2, 4)], NO),
        ([(2, 4)] * 3 + [(-3, 0.99)], IN_PART),  # Holm tests the last that is left at 5%
        ([(2, 4)] * 3 + [(-2, 4), (-3, 0.99)], UNSURE),  # with two left, it is not refuted
        ([(0.01, 0.5), (-2, 4)], UNSURE),  # widening withdraws a small gain, and does not refute it
    ],
)
def test_named_parts(ends, answer):
    assert claims.gain(parts(*ends)).answer is answer


def test_many_parts_seldom_refute_a_claim_by_chance():
    rng = np.random.default_rng(0)
    refuted = 0
    for _ in range(200):
        values = rng.normal(-1, 1, size=10)  # each true difference lies at the margin itself
        ends = [(value - 1.96, value + 1.96) for value in values]
        refuted += claims.no_worse(parts(*ends)).answer in (NO, IN_PART)
    assert refuted < 0.08 * 200  # with no correction, 22% would


def entry(folder, role, check, **more):
    experiment = Experiment("one", {"output_dir": str(folder)})
    experiment.uses(SimpleNamespace(name="d", title="D", source="s", fingerprint="f", role=role))
    experiment.claim("It helps", "§1", check, diagnosis="A cause.", headline=True, **more)
    experiment.finish()
    [claim] = json.loads((folder / "claims.json").read_bytes())
    return claim


@pytest.mark.parametrize(
    ("role", "answer", "printed"),
    [("paper", NO, "+1.74"), ("stand-in", NO, "+1.74"), ("user", NO, ""), ("demo", None, "")],
)
def test_the_same_answers_serve_all_data_but_the_demos(tmp_path, role, answer, printed):
    claim = entry(tmp_path, role, claims.gain(Estimates.of(between(-3, -2)).beside(1.74)))
    assert (claim["answer"], claim["parts"][0]["printed"]) == (answer, printed)
    assert "-2.5" in claim["found"]
    assert ("diagnosis" in claim) == ("headline" in claim) == bool(printed)


def test_the_sentence_says_which_part_fails_or_what_could_be_seen(tmp_path):
    split = {"IMDB": between(2, 4), "Subj": between(2, 4), "RT-s": between(-4, -2)}
    assert "not hold for RT-s" in entry(tmp_path, "paper", claims.gain(split))["reason"]
    assert "2.5" in entry(tmp_path, "paper", claims.gain(between(-2, 3)))["reason"]
    assert "2.24" in entry(tmp_path, "paper", claims.no_worse(between(-3, 0), 2.24))["reason"]
    assert "rules out" in entry(tmp_path, "paper", claims.loss(between(-0.6, 2)))["reason"]
    assert not entry(tmp_path, "paper", claims.loss(between(0.6, 2)))["reason"]


def test_cannot_tell_names_the_parts_that_hold_and_the_width_of_the_rest(tmp_path):
    held = dict.fromkeys(["IMDB", "Subj", "RT-s"], between(2, 4))
    claim = entry(tmp_path, "user", claims.gain(held | {"RT-2k": between(-2, 3)}))
    assert claim["answer"] == UNSURE
    holding, undecided = claim["reason"].split("cannot tell")
    assert all(name in holding for name in held)
    assert "RT-2k" in undecided and "2.5" in undecided


def test_a_proxy_cannot_tell(tmp_path):
    claim = entry(tmp_path, "paper", claims.gain(between(2, 4)), undecided="It is a proxy.")
    assert (claim["answer"], claim["reason"]) == (UNSURE, "It is a proxy.")


@pytest.mark.parametrize(
    ("estimate", "needs_seeds"),
    [
        (between(1, 3), True),
        (between(3.1, 5), False),
        (between(1, 3, seeds=6), False),
        (between(-2, 3), True),
    ],
)
def test_a_close_comparison_asks_for_six_seeds(tmp_path, estimate, needs_seeds):
    assert entry(tmp_path, "paper", claims.gain(estimate))["needs_seeds"] is needs_seeds


def test_checks_with_names_keep_them(tmp_path):
    checks = {"early": claims.gain(between(2, 4)), "late": claims.no_worse(between(-5, -3))}
    claim = entry(tmp_path, "paper", checks)
    assert [(p["name"], p["answer"]) for p in claim["parts"]] == [("early", YES), ("late", NO)]
