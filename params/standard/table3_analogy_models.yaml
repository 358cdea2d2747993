# About 50M tokens of Wikipedia. Keep these in step with table2_analogy_gain, which shares runs.
dataset: wikipedia
limit: 0
vector_sizes: [50, 100, 300]
other_weights: [0.3, 0.9]
epochs: 3
min_count: 10
sample: 0.0001
seeds: [0, 1, 2]
costly_seeds: [0]
