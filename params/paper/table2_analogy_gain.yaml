# About a billion tokens of Wikipedia. The notebooks on analogies share runs, so keep their settings in step.
dataset: wikipedia_full
limit: 0
vector_sizes: [50, 100]
epochs: 5
min_count: 5
sample: 0.0001  # as in the toolkit's analogy demo, and in PDC's and HDC's own code
other_steps: [0.5, 8.0]
other_pairwise_weights: [0.5]
other_positives: [30]
other_samples: [0.001]
piece_lengths: []  # these are the paper's own articles
seeds: [0, 1, 2, 3, 4, 5]
