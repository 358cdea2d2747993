defaults:
  dataset: demo_imdb
  documents: []
  sentences: [demo_rt]
  sentences_alone: []
  unlabelled: ''
  limit: 800
  n_folds: 3
  global_weights: [0.9, 1.0]
  pairwise_weights: [1.0]
  local: cbow
  vector_size: 32
  epochs: 10
  pairwise_epochs: 10
  positive: 10
  min_count: 1
  more_epochs: 15
  higher_rate: 0.1
  narrow_window: 1
  narrow_sample: 0.0001
  rivals: []
  seeds: [0]
  costly_seeds: [0]
  rival_seeds: []
  replay: false
  output_dir: ''
  jobs: -1
published:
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
