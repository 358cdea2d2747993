"""Skip-gram on Wikipedia with and without shared negatives: time, and accuracy on analogies."""

import argparse

from peers import around, timed

from paravec import Word2Vec
from paravec.data import load_dataset, tokenize_wikipedia
from paravec.evaluation import analogies
from paravec.experiments import encode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", default="wikipedia", help="a dataset's name or path")
    parser.add_argument("--limit", type=int, default=0, help="texts to use; 0 for all")
    parser.add_argument("--epochs", type=int, default=1)
    options = parser.parse_args()
    data = load_dataset(options.dataset, limit=options.limit)
    corpus = encode(data, tokenizer=tokenize_wikipedia, min_count=10)
    plain, shared = (
        Word2Vec(architecture=name, epochs=options.epochs, sample=1e-4)
        for name in ("skipgram", "skipgram-shared")
    )
    Word2Vec(min_count=1, epochs=1).fit(["compile before timing"])
    seconds = around(lambda: shared.fit(corpus), lambda: timed(plain.fit, corpus))
    print(
        f"{corpus}\n\n| `architecture` | Seconds | Speed-up | Semantic, % | Syntactic, % | All, % |"
    )
    print("|---" * 6 + "|")
    for model, taken in zip((plain, shared), seconds, strict=True):
        scores = analogies(model.word_vectors_)
        shares = (scores.semantic, scores.syntactic, scores.accuracy)
        cells = [f"{taken:.1f}", f"{seconds[0] / taken:.2f}×", *(f"{100 * x:.1f}" for x in shares)]
        print(f'| `"{model.architecture}"` | {" | ".join(cells)} |')


if __name__ == "__main__":
    main()
