# gensim's dimension and window. Validation texts choose the epochs and the rate.
dataset: 20news
limit: 0
vector_size: 100
window: 5
other_epochs: [1, 2, 5, 20, 40]
other_rates: [0.025]
tune: true
seeds: [0, 1, 2, 3, 4, 5]
