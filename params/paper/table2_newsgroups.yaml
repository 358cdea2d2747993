dataset: 20news
limit: 0
vector_size: 100
window: 5
sample: 0.0001
learning_rate: 0.025
epochs: 20
other_epochs: [1, 2, 5, 10, 40]
seeds: [0, 1, 2, 3, 4]
