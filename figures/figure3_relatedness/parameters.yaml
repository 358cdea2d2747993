defaults:
  dataset: demo_imdb
  limit: 2500
  weights: [0.0, 0.6, 1.0]
  targets: 300
  ratings: ''
  targets_to_rate: 100
  vector_size: 100
  epochs: 5
  min_count: 10
  listed_count: 1
  seeds: [0]
  replay: false
  output_dir: ''
  jobs: -1
published:
  dataset: imdb
  limit: 0
  weights: [0.0, 0.25, 0.5, 0.75, 0.9, 1.0]
  targets: 2000
  epochs: 20
  min_count: 1
  listed_count: 20
  seeds: [0, 1, 2]
