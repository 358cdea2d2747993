# About a billion tokens of Wikipedia. The notebooks on analogies share runs, so keep their settings in step.
dataset: wikipedia_full
limit: 0
vector_sizes: [50, 100, 300]
other_weights: [0.1, 0.2, 0.3, 0.4, 0.7, 0.8, 0.9]
epochs: 5
min_count: 5
sample: 0.0001  # as in the toolkit's analogy demo, and in PDC's and HDC's own code
seeds: [0, 1, 2, 3, 4, 5]
rivals: {GloVe: 100.0, C&W: 3.0, GCANLM: 3.0}
rival_sizes: [50, 100, 300]
