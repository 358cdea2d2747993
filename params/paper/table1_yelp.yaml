dataset: yelp_full
limit: 0
search_size: 100000
sizes: [20000, 100000, 400000, 1500000]
with_gensim: true
vector_size: 100
window: 5
sample: 0.0001
other_epochs: [5, 20]
other_rates: [0.025]
tune: true
seeds: [0, 1, 2, 3, 4, 5]
penalty_seeds: 6
