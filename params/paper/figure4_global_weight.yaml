dataset: imdb
documents: [rt2k]
sentences: [rts]
sentences_alone: [subj]
limit: 0
n_folds: 10
global_weights: [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0]
vector_size: 100
epochs: 20
pairwise_epochs: 30
positive: 30
min_count: 1
seeds: [0, 1, 2, 3, 4, 5]
