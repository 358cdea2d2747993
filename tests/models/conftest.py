import numpy as np
import pytest


@pytest.fixture(scope="session")
def topics():
    """Texts on four planted topics, sorted by topic, with their labels."""
    random = np.random.default_rng(0)
    labels = np.repeat(np.arange(4), 40)
    texts = [
        " ".join(
            f"t{topic}w{word}" if own else f"common{word}"
            for word, own in zip(random.integers(0, 12, 40), random.random(40) < 0.6, strict=True)
        )
        for topic in labels
    ]
    return texts, labels
