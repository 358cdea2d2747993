"""The same seed gives the same bits: in any process, on any instruction set, in any release."""

import os
import platform
import subprocess
import sys

import pytest

from paravec.engine import ENGINE_VERSION

# If this changes on purpose, raise ENGINE_VERSION and publish the results again.
DIGESTS = {1: ["6b641d054a25cd5e", "f9fc2b0ed4479a48", "3c49a48e3807dce9"]}

SCRIPT = """
import hashlib
from paravec import ClusterDriven, Loss, ParagraphVector, Word2Vec

texts = [[f"w{(d * 7 + i * i) % (5 + i % 90)}" for i in range(20 + 9 * d)] for d in range(30)]
papers = (
    ParagraphVector(train_words=True, penalty="l1"),
    ParagraphVector(architecture="dm", penalty="l2"),
    Word2Vec(ngrams=2),
    ClusterDriven(local="skipgram", pooling="concat"),
    ClusterDriven(cluster="pairwise"),
)
extensions = (
    ClusterDriven(measure="cosine", pooling="paragraph"),
    ClusterDriven(local="cbow", penalty="project", penalize=["words"]),
    ParagraphVector(train_words=True, penalty="mean", penalty_strength=1),
)
hinge = Loss(lambda s, p: max(1 - s if p else 1 + s, 0), lambda s, p: -(s < 1) if p else s > -1)
options = (
    ClusterDriven(measure=hinge),
    ClusterDriven(local="skipgram", cluster="pairwise", shared_negatives=True, penalty="l2"),
    ClusterDriven(local="cbow", shared_negatives=True, penalty="l1"),
    ParagraphVector(architecture="dm", shared_negatives=True),
)
for models in (papers, extensions, options):
    digest = hashlib.sha256()
    for model in models:
        model.set_params(vector_size=40, epochs=2, sample=0.01, random_state=7).fit(texts)
        digest.update(model.word_vectors_.vectors.tobytes() + model.document_vectors_.tobytes())
        digest.update(model.transform(texts[:3]).tobytes())
    print(digest.hexdigest()[:16])
"""

TARGETS = {
    "this CPU": {"PYTHONHASHSEED": "1"},
    "another hash seed": {"PYTHONHASHSEED": "2"},
    "AVX2": {
        "NUMBA_CPU_NAME": "haswell",
        "NUMBA_CPU_FEATURES": "+avx2,+fma",
        "NPY_DISABLE_CPU_FEATURES": "X86_V4",
    },
    "SSE2 without FMA": {
        "NUMBA_CPU_NAME": "x86-64",
        "NUMBA_CPU_FEATURES": "+sse2",
        "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4",
    },
}


@pytest.mark.parametrize("target", TARGETS)
def test_same_seed_same_bits(target):
    if "NUMBA_CPU_NAME" in TARGETS[target] and platform.machine() not in ("x86_64", "AMD64"):
        pytest.skip("needs an x86-64 CPU")
    environment = os.environ | TARGETS[target]
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment, text=True)
    assert printed.split() == DIGESTS[ENGINE_VERSION]
