# About 50M tokens of Wikipedia. Keep these in step with table3_analogy_models, which shares runs.
dataset: wikipedia
limit: 0
vector_sizes: [50, 100]
epochs: 3
min_count: 10
sample: 0.0001
seeds: [0, 1, 2]
skipgram_seeds: [0]
