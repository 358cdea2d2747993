# Keep the corpora and the training in step with centring.yaml, which shares runs.
datasets: [[20news], [imdb, rt2k, rts, subj]]
limit: 0
n_folds: 5
vector_size: 100
epochs: 10
sample: 0.0001
sppmi_min_counts: [10, 100]
pulls: [0.0, 0.003, 0.01, 0.02, 0.03]
decays: [0.0, 0.25, 0.5, 1.0]
seeds: [0, 1, 2]
