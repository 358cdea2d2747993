defaults:
  dataset: demo_imdb
  small_datasets: [demo_rt]
  unlabelled: []
  limit: 800
  min_count: 2
  start: {ngrams: 2, vector_size: 16, epochs: 10}
  changes:
  - {ngrams: 1}
  - {vector_size: 32}
  - {measure: cosine}
  final: {ngrams: 2, vector_size: 32, epochs: 10}
  scales: [0.5, 1.0]
  svm_cs: [0.5, 0.15]
  sparse_cs: [0.5, 2.0]
  companions:
  - {ngrams: 1, vector_size: 16, measure: cosine}
  validation_folds: 3
  n_folds: 3
  seeds: [0]
  replay: false
  output_dir: ''
  jobs: -1
published:
  dataset: imdb
  small_datasets: [rt2k, rts, subj]
  unlabelled: [imdb_unlabelled]
  limit: 0
  min_count: 5
  start: {ngrams: 2, vector_size: 64, epochs: 10}
  changes:
  - {ngrams: 1}
  - {ngrams: 3}
  - {vector_size: 128}
  - {epochs: 5}
  - {negative: 2}
  final: {ngrams: 3, vector_size: 192, epochs: 12, negative: 2}
  scales: [0.25, 0.5, 1.0]
  svm_cs: [0.5, 0.15, 0.05]
  sparse_cs: [0.5, 2.0, 8.0]
  companions: []
  validation_folds: 5
  n_folds: 10
  seeds: [0, 1, 2]
