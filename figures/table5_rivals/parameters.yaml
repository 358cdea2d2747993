defaults:
  dataset: demo_imdb
  documents: []
  sentences: [demo_rt]
  sentences_alone: []
  unlabelled: ''
  limit: 400
  n_folds: 3
  rivals: [DAN-RAND]
  vector_size: 32
  epochs: 10
  pairwise_epochs: 10
  positive: 10
  seeds: [0]
  rival_seeds: []
  replay: false
  output_dir: ''
  jobs: -1
published:
  dataset: imdb
  documents: [rt2k]
  sentences: [rts]
  sentences_alone: [subj]
  unlabelled: imdb_unlabelled
  limit: 0
  n_folds: 10
  vector_size: 100
  epochs: 20
  pairwise_epochs: 30
  positive: 30
  rivals: [DAN-RAND, DAN, CNN-RAND, CNN, DCNN, RNN-LM, Ensemble, MiniLM]
  seeds: [0, 1, 2, 3, 4, 5]
  rival_seeds: [0, 1, 2]
