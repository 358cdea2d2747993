dataset: rt2k
limit: 0
unlabelled: imdb
unlabelled_limit: 0
n_folds: 10
vector_size: 100
epochs: 20
more_epochs: 40
seeds: [0, 1, 2, 3, 4, 5]
