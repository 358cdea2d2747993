# Keep the corpora and the training in step with nonnegative.yaml, which shares runs.
datasets: [[20news], [imdb, rt2k, rts, subj]]
limit: 0
vector_size: 100
epochs: 20
sample: 0.0001
word_dataset: wikipedia_full
word_limit: 0
word_vector_size: 100
word_sample: 0.0001
word_epochs: 5
other_strengths: [0.1, 1.0]
seeds: [0, 1, 2, 3, 4]
