defaults:
  dataset: demo_imdb
  documents: []
  sentences: [demo_rt]
  sentences_alone: []
  limit: 800
  n_folds: 3
  vector_size: 32
  epochs: 10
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
  vector_size: 100
  epochs: 20
  min_count: 1
  seeds: [0, 1, 2]
