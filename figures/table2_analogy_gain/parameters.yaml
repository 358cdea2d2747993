defaults:
  dataset: demo_imdb
  limit: 1500
  vector_sizes: [50]
  pairwise_weight: 0.1
  positive: 5
  centric_weight: 0.6
  epochs: 5
  min_count: 5
  sample: 0.001
  other_steps: [8.0]
  other_pairwise_weights: []
  other_positives: []
  other_samples: []
  piece_lengths: [100]
  seeds: [0]
  skipgram_seeds: []
  check_seeds: []
  analogy_file: ''
  replay: false
  output_dir: ''
  jobs: -1
published:
  dataset: wikipedia
  limit: 0
  vector_sizes: [50, 100]
  epochs: 5
  min_count: 5
  sample: 0.0001
  other_steps: [0.5, 8.0]
  other_pairwise_weights: [0.5]
  other_positives: [30]
  other_samples: [0.001]
  piece_lengths: [500]
  seeds: [0, 1, 2, 3, 4, 5]
  check_seeds: [0, 1, 2]
