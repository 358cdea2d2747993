# About a billion tokens of Wikipedia. Keep these in step with table2_analogy_gain, which shares runs.
dataset: wikipedia_full
limit: 0
vector_sizes: [50, 100, 300]
other_weights: [0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.8, 0.9]
epochs: 5
sample: 0.0001
seeds: [0, 1, 2]
costly_seeds: [0, 1, 2]
