"""Datasets, users' files, tokenisers and the encoded Corpus."""

from paravec.data.corpus import Corpus, encode_texts
from paravec.data.tokenizers import tokenize, tokenize_reviews, tokenize_wikipedia

__all__ = ["Corpus", "encode_texts", "tokenize", "tokenize_reviews", "tokenize_wikipedia"]
