defaults:
  dataset: demo_imdb
  limit: 1500
  vector_size: 50
  pairwise_weight: 0.1
  centric_weight: 0.6
  epochs: 5
  min_count: 5
  sample: 0.001
  seeds: [0]
  analogy_file: ''
  replay: false
  output_dir: ''
  jobs: -1
published:
  dataset: wikipedia
  limit: 0
  vector_size: 100
  epochs: 5
  min_count: 5
  sample: 0.0001
  seeds: [0, 1, 2, 3, 4, 5]
