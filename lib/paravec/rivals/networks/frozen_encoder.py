"""A pretrained sentence encoder, used as it comes: what a reader would try today."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from paravec.data.default_tokenizer import without_break_tags
from paravec.rivals.networks.pytorch import require

BLOCK = 256  # texts for each call of the encoder


@dataclass(eq=False, repr=False)
class FrozenEncoder(TransformerMixin, BaseEstimator):
    """A Sentence Transformers model's vector for each text. It learns nothing from the texts.

    `model` is a folder, or a name on the Hugging Face Hub, which is downloaded once. A text is cut
    where the model's own limit falls: after 256 word pieces, for all-MiniLM-L6-v2.
    """

    model: str = "sentence-transformers/all-MiniLM-L6-v2"

    def fit(self, X: Any, y: Any = None) -> Self:
        library = require("sentence_transformers")
        try:
            self.encoder_ = library.SentenceTransformer(self.model, device="cpu")
        except (OSError, ValueError) as error:
            raise OSError(
                f"The model {self.model} could not be loaded. Check its name and your connection, "
                "or give a folder that holds it."
            ) from error
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        if isinstance(X, str):
            raise TypeError("Expected a list of texts, not one string. Pass [text].")
        texts = [without_break_tags(text) for text in X]
        # One call's memory grows with its texts, by about 0.2 GB for each thousand long ones.
        blocks = [texts[start : start + BLOCK] for start in range(0, len(texts) or 1, BLOCK)]
        return np.concatenate(
            [self.encoder_.encode(block, batch_size=8, show_progress_bar=False) for block in blocks]
        )
