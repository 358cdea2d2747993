defaults:
  dataset: demo_imdb
  limit: 400
  schemes: [L1 001, L1 100, L1 110, L1 111, L2 001, L2 100, L2 110, L2 111]
  removed: 50.0
  first_strength: {L1: 0.01, L2: 0.1}
  search_size: 0
  sizes: [200]
  with_gensim: false
  vector_size: 32
  window: 1
  sample: null
  learning_rate: 0.05
  epochs: 10
  other_epochs: []
  other_rates: []
  tune: false
  seeds: [0]
  penalty_seeds: 3
  replay: false
  output_dir: ''
  jobs: -1
published:
  dataset: yelp
  limit: 0
  search_size: 28000
  sizes: [7000, 28000]
  with_gensim: true
  vector_size: 100
  window: 5
  other_epochs: [5, 20]
  other_rates: [0.025]
  tune: true
  seeds: [0, 1, 2, 3, 4, 5]
  penalty_seeds: 6
