"""The work around training, beside gensim: inference, analogies, and a raw file to vectors.

Each function returns gensim's seconds and paravec's.
"""

import subprocess
import sys
from pathlib import Path
from typing import Any

from gensim.test.utils import datapath
from peers import Documents, around, timed

from paravec import WordVectors
from paravec.evaluation import analogies

# Whole programs, as a user would write them. Only the tokeniser is shared, to make the work equal.
OURS = """
import sys
from paravec import Word2Vec
from paravec.data import stream_texts
model = Word2Vec(epochs=2).fit(stream_texts(sys.argv[1]))
model.word_vectors_.save_word2vec_format(sys.argv[2], binary=True)
"""
THEIRS = """
import sys
from gensim.models import Word2Vec
from paravec.data import tokenize
with open(sys.argv[1], encoding="utf-8") as lines:
    texts = [tokenize(line) for line in lines]
model = Word2Vec(texts, epochs=2, alpha=0.05, workers=1)
model.wv.save_word2vec_format(sys.argv[2], binary=True)
"""


def inference(ours: Any, theirs: Any, texts: Documents, batch: int) -> tuple[float, float]:
    """Ten epochs for each text, which paravec is given `batch` at a time."""
    ours.set_params(epochs=10)
    return around(
        lambda: [ours.transform(texts[k : k + batch]) for k in range(0, len(texts), batch)],
        lambda: timed(lambda: [theirs.infer_vector(words, epochs=10) for words in texts]),
    )


def analogy_questions(theirs: Any) -> tuple[float, float]:
    """Google's questions, put to the same vectors."""
    words, questions = theirs.wv, datapath("questions-words.txt")
    return around(
        lambda: analogies(WordVectors(words.index_to_key, words.vectors)),
        lambda: timed(words.evaluate_word_analogies, questions),
    )


def file_to_vectors(texts: list[str], folder: Path) -> tuple[float, float]:
    """A new process reads raw text, trains CBOW for two epochs and saves the word vectors."""
    raw = folder / "raw.txt"
    raw.write_text("".join(" ".join(text.split()) + "\n" for text in texts), "utf-8")

    def run(program: str) -> float:
        return timed(subprocess.check_call, [sys.executable, "-c", program, raw, folder / "out"])

    return around(lambda: run(OURS), lambda: run(THEIRS))
