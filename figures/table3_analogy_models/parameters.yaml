defaults:
  dataset: demo_imdb
  limit: 1500
  vector_sizes: [50]
  centric_weight: 0.6
  other_weights: [0.9]
  epochs: 5
  min_count: 5
  sample: 0.001
  rivals: {}
  rival_sizes: [50]
  seeds: [0]
  costly_seeds: []
  analogy_file: ''
  replay: false
  output_dir: ''
  jobs: -1
published:
  dataset: wikipedia
  limit: 0
  vector_sizes: [50, 100, 300]
  other_weights: [0.3, 0.9]
  epochs: 5
  min_count: 5
  sample: 0.0001
  seeds: [0, 1, 2, 3, 4, 5]
  costly_seeds: [0, 1, 2]
  rivals: {GloVe: 50.0, C&W: 0.5, GCANLM: 0.5}
  rival_sizes: [50, 100, 300]
