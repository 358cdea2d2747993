# The model of table2_newsgroups, so that the two share their runs.
dataset: 20news
limit: 0
vector_size: 96
window: 1
sample: 0.00003
learning_rate: 0.05
epochs: 10
