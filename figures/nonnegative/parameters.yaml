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
  sppmi_min_counts: []
  strengths: {L1: 0.1, L2: 1.0}
  pulls: [0.0, 0.03]
  decays: [0.0, 0.5]
  least_zeros: 40.0
  most_loss: 0.5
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
  pulls: [0.0, 0.003, 0.01, 0.03]
  decays: [0.0, 0.5]
  seeds: [0, 1, 2]
