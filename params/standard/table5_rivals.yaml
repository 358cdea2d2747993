# Keep these in step with table5_sentiment.yaml, which shows these rivals' runs.
dataset: imdb
documents: [rt2k]
sentences: [rts]
sentences_alone: [subj]
unlabelled: imdb_unlabelled
limit: 0
n_folds: 10
vector_size: 100
epochs: 20
pairwise_epochs: 30
positive: 30
rivals: [DAN-RAND, DAN, CNN-RAND, CNN, DCNN, RNN-LM, Ensemble, MiniLM]
seeds: [0, 1, 2, 3, 4, 5]
rival_seeds: [0, 1, 2]
