dataset: wikipedia_full
limit: 0
search_size: 50000
min_count: 20
vector_size: 100
window: 5
sample: 0.0001
learning_rate: 0.025
epochs: 5
seeds: [0, 1, 2]
