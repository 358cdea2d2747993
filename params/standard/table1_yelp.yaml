# gensim's dimension and window. Validation texts choose the epochs and the rate.
dataset: yelp
limit: 0
search_size: 28000
sizes: [7000, 28000]
with_gensim: true
vector_size: 100
window: 5
other_epochs: [5, 20]
other_rates: [0.025]
tune: true
seeds: [0, 1, 2, 3, 4, 5]
penalty_seeds: 6
