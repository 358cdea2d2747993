dataset: imdb
limit: 0
small_dataset: rt2k
small_limit: 0
n_folds: 10
vector_size: 100
epochs: 20
more_epochs: 40
tune_large: true
min_count: 1
other_shifts: [0.1, 1.0, 2.0]
other_epochs: [5, 10, 40]
other_min_counts: [5]
seeds: [0, 1, 2, 3, 4, 5]
