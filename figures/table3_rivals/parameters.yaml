defaults:
  dataset: demo_imdb
  limit: 1500
  vector_sizes: [50]
  rivals: {GloVe: 10, C&W: 0.1, GCANLM: 0.1}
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
  vector_sizes: [50, 100, 300]
  epochs: 5
  min_count: 5
  sample: 0.0001
  seeds: [0, 1, 2]
  rivals: {GloVe: 50.0, C&W: 0.5, GCANLM: 0.5}
