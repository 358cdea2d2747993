defaults:
  dataset: demo_imdb
  documents: []
  sentences: [demo_rt]
  sentences_alone: []
  limit: 800
  n_folds: 3
  global_weights: [0.0, 0.5, 0.9, 1.0]
  local: cbow
  vector_size: 32
  epochs: 10
  pairwise_epochs: 10
  positive: 10
  min_count: 1
  seeds: [0]
  replay: false
  output_dir: ''
  jobs: -1
published:
  dataset: imdb
  documents: [rt2k]
  sentences: [rts]
  sentences_alone: [subj]
  limit: 0
  n_folds: 10
  global_weights: [0.0, 0.25, 0.5, 0.75, 0.9, 1.0]
  vector_size: 100
  epochs: 20
  pairwise_epochs: 30
  positive: 30
  min_count: 1
  seeds: [0, 1, 2, 3, 4, 5]
