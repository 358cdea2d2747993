# Keep these in step with table4_neighbours, which shares runs.
dataset: imdb
limit: 0
weights: [0.0, 0.4, 0.8, 1.0]
epochs: 10
min_count: 20
seeds: [0, 1, 2]
