# Keep the corpora and the training in step with nonnegative.yaml, which shares runs.
datasets: [[20news], [imdb, rt2k, rts, subj]]
limit: 0
vector_size: 100
epochs: 20
sample: 0.0001
word_dataset: wikipedia_full
word_limit: 0
word_settings: {vector_size: 100, window: 5, sample: 0.0001, learning_rate: 0.025, epochs: 5}
seeds: [0, 1, 2, 3, 4]
