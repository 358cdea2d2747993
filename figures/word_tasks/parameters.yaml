defaults:
  dataset: demo_imdb
  limit: 2000
  more_datasets: []
  schemes: [L1 001, L1 100, L1 110, L1 111, L2 100, L2 111]
  removed: 50.0
  first_strength: {L1: 0.01, L2: 0.1}
  search_size: 500
  sizes: [500]
  with_gensim: false
  min_count: 20
  vector_size: 32
  window: 2
  sample: 0.001
  learning_rate: 0.05
  epochs: 2
  seeds: [0]
  analogy_file: ''
  pair_files: []
  replay: false
  output_dir: ''
  jobs: -1
published:
  dataset: wikipedia
  limit: 0
  more_datasets: [20news, yelp]
  schemes: [L1 001, L1 100, L1 110, L1 111, L2 001, L2 100, L2 110, L2 111]
  search_size: 3000
  sizes: [1000, 3000]
  with_gensim: true
  vector_size: 100
  window: 5
  sample: 1.0e-05
  learning_rate: 0.025
  epochs: 5
  seeds: [0, 1, 2, 3, 4, 5]
