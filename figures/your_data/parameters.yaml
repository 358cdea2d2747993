defaults: {path: '', text: '', label: '', encoding: '', header: '', separator: '',
  quote: '', missing: '', test_path: '', unlabelled_path: '', metric: accuracy, folds: 0,
  query: '', groups: 0, words: '', nonnegative: false, ngrams: 1, vector_size: 0,
  epochs: 0, min_count: 0, repeats: 1, demo_size: 600, replay: false, output_dir: '',
  jobs: -1}
published: {demo_size: 2400}
