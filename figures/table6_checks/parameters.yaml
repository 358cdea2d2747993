defaults:
  dataset: demo_imdb
  limit: 800
  small_dataset: demo_rt
  small_limit: 1000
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
  limit: 0
  small_dataset: rt2k
  small_limit: 0
  n_folds: 10
  vector_size: 100
  epochs: 20
  min_count: 1
  seeds: [0, 1, 2]
