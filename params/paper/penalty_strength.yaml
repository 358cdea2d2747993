dataset: 20news
limit: 0
vector_size: 100
window: 5
sample: 0.0001
learning_rate: 0.025
epochs: 20
swept: ["001", "100", "110", "111"]
