defaults:
  dataset: demo_imdb
  limit: 400
  swept: ['001', '111']
  strengths:
    L1: [0.001, 0.01, 0.1]
    L2: [0.01, 0.1, 1.0]
  removed: 90.0
  vector_size: 32
  window: 1
  sample: null
  learning_rate: 0.05
  epochs: 10
  other_epochs: []
  other_rates: []
  seed: 0
  more_seeds: []
  replay: false
  output_dir: ''
  jobs: -1
published:
  dataset: 20news
  limit: 0
  vector_size: 100
  window: 5
  other_epochs: [5, 20]
  other_rates: [0.025]
  more_seeds: [1, 2, 3, 4, 5]
  strengths:
    L1: [0.0001, 0.001, 0.01, 0.1, 1.0]
    L2: [0.001, 0.01, 0.1, 1.0, 10.0]
