defaults:
  dataset: demo_imdb
  limit: 2000
  texts: 4
  stages: [1, 30, 80, 300]
  weights: [0.0, 0.6, 0.9, 1.0]
  samples: 1
  learning_rate: 0.1
  seeds: [0, 1, 2]
  replay: false
  output_dir: ''
  jobs: -1
published:
  dataset: rt2k
  limit: 0
  seeds: [0, 1, 2, 3, 4]
