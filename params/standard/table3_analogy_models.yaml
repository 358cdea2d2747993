# About 50M tokens of Wikipedia. The notebooks on analogies share runs, so keep their settings in step.
dataset: wikipedia
limit: 0
vector_sizes: [50, 100, 300]
other_weights: [0.3, 0.9]
epochs: 5
min_count: 5
sample: 0.0001  # as in the toolkit's analogy demo, and in PDC's and HDC's own code
seeds: [0, 1, 2, 3, 4, 5]
costly_seeds: [0, 1, 2]
rivals: {GloVe: 50.0, C&W: 0.5, GCANLM: 0.5}
rival_sizes: [50, 100, 300]
