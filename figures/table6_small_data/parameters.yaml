defaults:
  dataset: demo_rt
  limit: 1000
  unlabelled: demo_imdb
  unlabelled_limit: 800
  n_folds: 3
  vector_size: 32
  epochs: 10
  more_epochs: 20
  higher_rate: 0.1
  min_count: 1
  seeds: [0]
  replay: false
  output_dir: ''
  jobs: -1
published:
  dataset: rt2k
  limit: 0
  unlabelled: imdb
  unlabelled_limit: 0
  n_folds: 10
  vector_size: 100
  epochs: 20
  more_epochs: 40
  seeds: [0, 1, 2, 3, 4, 5]
