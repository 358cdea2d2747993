defaults:
  dataset: demo_imdb
  other_datasets: []
  unlabelled: ''
  controlled: [SPPMI, CCD]
  left_out: []
  limit: 800
  vector_size: 32
  epochs: 10
  other_epochs: 10
  pv_epochs: []
  min_count: 1
  sppmi_min_count: null
  shift: null
  penalty_strength: 1.0
  seeds: [0]
  replay: false
  output_dir: ''
  jobs: -1
published:
  dataset: imdb
  other_datasets: [20news]
  unlabelled: imdb_unlabelled
  left_out: [PCD, CBOW + CCD, PV-DM, 'PV-DBOW, L2']
  limit: 0
  vector_size: 100
  epochs: 20
  pv_epochs: [10, 40]
  seeds: [0, 1, 2]
