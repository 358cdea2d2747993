# Keep these in step with figure3_relatedness, which shares runs.
dataset: imdb
limit: 0
epochs: 10
min_count: 20
seeds: [0, 1, 2]
