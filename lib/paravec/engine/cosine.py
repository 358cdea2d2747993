"""The update when a pair is scored by its cosine (Thongtan and Phienthrakul, 2019).

With S = |s|² + FLOOR and T = |t|² + FLOOR, the score is z = k · (s·t), where k = SCALE / √(S T).
Its gradient in t is k · (s − t · (s·t) / T), and likewise in s. So each row takes the usual step,
k times as long, and is also shrunk or stretched.
"""

from typing import Any

import numpy as np

from paravec.machine.compiling import inline
from paravec.machine.simd import (
    LINE,
    Lanes,
    add,
    fma,
    lane,
    load,
    multiply,
    prefetch,
    reciprocal,
    root,
    splat,
    store,
)

from .step_plans import AHEAD, BLOCK, EARLY, find_negatives
from .update import FROZEN, ZERO, Rule, Steps, block, dots, entries_of, penalise, penalised, slopes

SCALE = np.float32(6)  # a bare cosine would keep every probability between 0.27 and 0.73
FLOOR = np.float32(0.1)  # lets a row start from zero


@inline
def cosine_steps(steps: Steps, sources: Any, count: int, rule: Rule) -> float:
    """Take `count` planned steps, each from one source row, and return their loss."""
    loss = 0.0
    for step in range(count):
        find_negatives(steps.noise, steps.targets, step + EARLY)
        for place in range(0, steps.places, BLOCK):
            signs = load(steps.signs + 4 * place)
            loss += _update_block(steps, step * steps.places + place, signs, sources[step])
        penalise(steps, sources[step], rule)
    return loss


@inline
def _update_block(steps: Steps, at: int, signs: Lanes, source: int) -> np.float32:
    rows, soon = block(steps.targets, at), block(steps.targets, at + AHEAD)
    own = (source, source, source, source, source, source)
    products = dots(own, rows, steps.size)
    per_source = reciprocal(add(dots(own, own, steps.size), splat(FLOOR)))
    per_target = reciprocal(add(dots(rows, rows, steps.size), splat(FLOOR)))
    scales = multiply(multiply(root(multiply(per_source, per_target)), splat(SCALE)), signs)
    g, loss = slopes(steps, entries_of(steps.gap, multiply(products, scales), signs), scales, rows)
    along, stretch = multiply(products, per_target), ZERO
    for k in range(BLOCK):
        stretch -= g[k] * lane(products, k) * lane(per_source, k)
    for line in range(0, steps.size, LINE):
        s = load(source + line)
        pull = multiply(s, splat(stretch))
        for k in range(BLOCK):
            prefetch(soon[k] + line)
            t = load(rows[k] + line)
            turn = fma(splat(-lane(along, k)), t, s)
            pull = fma(splat(g[k]), t, pull)
            if steps.rule.mode != FROZEN:
                store(rows[k] + line, penalised(fma(splat(g[k]), turn, t), steps.rule))
        store(source + line, add(load(source + line), pull))
    return loss
