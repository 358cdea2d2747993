defaults:
  dataset: demo_imdb
  limit: 5000
  words: [amazing, worst, worthless]
  shown: 8
  targets: 300
  vector_size: 100
  epochs: 5
  min_count: 10
  listed_count: 1
  seeds: [0]
  explore: true
  replay: false
  output_dir: ''
  jobs: -1
published:
  dataset: imdb
  limit: 0
  targets: 2000
  epochs: 20
  min_count: 1
  listed_count: 20
  seeds: [0, 1, 2]
  explore: false
