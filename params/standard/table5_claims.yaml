dataset: imdb
documents: [rt2k]
limit: 0
n_folds: 10
vector_size: 100
epochs: 20
pairwise_epochs: 30
positive: 30
min_count: 1
seeds: [0, 1, 2, 3, 4, 5]
