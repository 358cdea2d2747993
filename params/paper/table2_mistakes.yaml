# About a billion tokens of Wikipedia. The notebooks on analogies share runs, so keep their settings in step.
dataset: wikipedia_full
limit: 0
vector_size: 100
epochs: 5
min_count: 5
sample: 0.0001  # as in the toolkit's analogy demo, and in PDC's and HDC's own code
seeds: [0, 1, 2, 3, 4, 5]
