defaults:
  datasets:
  - [demo_imdb]
  dataset: ''
  limit: 1000
  n_folds: 2
  vector_size: 24
  epochs: 8
  pv_epochs: []
  sample: 0.001
  word_dataset: demo_imdb
  word_limit: 3000
  word_vector_size: 32
  word_window: 2
  word_min_count: 20
  word_sample: 0.001
  word_epochs: 2
  analogy_file: ''
  pair_files: []
  strength: 10.0
  other_strengths: [0.1]
  removed: 1
  shrunk: 5
  seeds: [0]
  replay: false
  output_dir: ''
  jobs: -1
published:
  datasets:
  - [20news]
  - [imdb]
  limit: 0
  n_folds: 10
  vector_size: 100
  epochs: 20
  pv_epochs: [5, 10, 40]
  word_dataset: wikipedia
  word_limit: 0
  word_vector_size: 100
  word_window: 5
  word_sample: 1.0e-05
  word_epochs: 5
  other_strengths: [0.1, 1.0]
  seeds: [0, 1, 2]
