defaults:
  dataset: demo_imdb
  limit: 800
  n_folds: 3
  vector_size: 32
  negative: 5
  positive: 5
  min_count: 5
  epochs: 5
  pcd_epochs: null
  learning_rates: [0.05, 0.15]
  logistic_rates: []
  squared_rates: []
  widenings: 0
  seeds: [0]
  theory_texts: 60
  theory_words: 64
  theory_sizes: [2, 16, 64]
  theory_epochs: 150
  theory_rate: 0.05
  replay: false
  output_dir: ''
  jobs: -1
published:
  dataset: imdb
  limit: 0
  n_folds: 10
  vector_size: 100
  min_count: 1
  epochs: 20
  pcd_epochs: 30
  learning_rates: [0.015, 0.05]
  widenings: 5
  seeds: [0, 1, 2]
  theory_texts: 400
  theory_sizes: [2, 8, 24, 64]
  theory_epochs: 300
