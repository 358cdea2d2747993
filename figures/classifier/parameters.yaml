defaults:
  dataset: demo_imdb
  more_datasets: []
  limit: 600
  sizes: [100]
  most_unlabelled: 5000
  seeds: [0]
  replay: false
  output_dir: ''
  jobs: -1
published:
  dataset: imdb
  more_datasets:
  - rt2k
  - rts
  - subj
  - 20news
  - {path: yelp, limit: 30000}
  limit: 0
  sizes: [100, 300, 1000, 3000]
  most_unlabelled: 5000
  seeds: [0, 1, 2]
