dataset: yelp_full
limit: 0
search_size: 100000
sizes: [20000, 100000, 400000, 1500000]
vector_size: 100
window: 5
sample: 0.0001
learning_rate: 0.025
epochs: 10
seeds: [0, 1, 2]
penalty_seeds: 3
