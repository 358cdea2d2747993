defaults:
  dataset: demo_imdb
  more_datasets: []
  limit: 800
  small_dataset: demo_rt
  small_limit: 1000
  n_folds: 3
  vector_size: 32
  epochs: 10
  more_epochs: 20
  higher_rate: 0.1
  tune_large: false
  min_count: 1
  sppmi_min_count: null
  shift: null
  small_sppmi_min_count: null
  small_shift: null
  other_shifts: [0.3, 5.0]
  other_epochs: [5]
  other_min_counts: []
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
  more_epochs: 40
  tune_large: true
  min_count: 1
  other_shifts: [0.1, 1.0, 2.0]
  other_epochs: [5, 10, 40]
  other_min_counts: [5]
  seeds: [0, 1, 2, 3, 4, 5]
