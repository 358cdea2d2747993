# The first model is the paper's, at gensim's default dimension and epochs.
# Nearest neighbours and the SVM are too slow for all six million reviews.
dataset: 20news
limit: 0
reviews: yelp_full
reviews_limit: 300000
other_limits: [30000, 1000000]
models:
  - [PV-DBOW with words, 100, 5]
  - [PV-DBOW with words, 300, 5]
  - [PV-DBOW, 100, 5]
  - [PV-DBOW, 300, 5]
  - [PV-DBOW, 100, 20]
  - [PV-DM, 100, 5]
  - [PV-DM, 100, 20]
classifier_seeds: 20
seeds: [0, 1, 2, 3, 4, 5]
