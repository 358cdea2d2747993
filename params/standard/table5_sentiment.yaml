# Keep these in step with figure4_global_weight.yaml and table5_rivals.yaml, to share their runs.
dataset: imdb
documents: [rt2k]
sentences: [rts]
sentences_alone: [subj]
unlabelled: imdb_unlabelled
limit: 0
n_folds: 10
global_weights: [0.5, 0.9, 1.0]
pairwise_weights: [0.9, 1.0]
vector_size: 100
epochs: 20
pairwise_epochs: 30
positive: 30
min_count: 1
more_epochs: 40
rivals: [DAN-RAND, DAN, CNN, DCNN, RNN-LM, Ensemble]
seeds: [0, 1, 2, 3, 4, 5]
costly_seeds: [0, 1, 2, 3, 4, 5]
rival_seeds: [0, 1, 2]
