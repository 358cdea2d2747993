dataset: yelp
limit: 0
search_size: 5000
sizes: [2000, 7000, 28000]
vector_size: 96
window: 1
sample: 0.0001
epochs: 10
seeds: [0, 1, 2]
penalty_seeds: 1
