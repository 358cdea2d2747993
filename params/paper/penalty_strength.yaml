# The model of table2_newsgroups, so that the two share their runs.
dataset: 20news
limit: 0
vector_size: 100
window: 5
other_epochs: [1, 2, 5, 20, 40]
other_rates: [0.025]
more_seeds: [1, 2, 3, 4, 5]
swept: ["001", "100", "110", "111"]
strengths:
  L1: [0.0001, 0.001, 0.01, 0.1, 1.0]
  L2: [0.001, 0.01, 0.1, 1.0, 10.0]
