defaults:
  dataset: demo_imdb
  limit: 3000
  words: [worst, amazing, horror]
  vector_size: 48
  epochs: 10
  replay: false
  output_dir: ''
  jobs: -1
published: {limit: 10000}
