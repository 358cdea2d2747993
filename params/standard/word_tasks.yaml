# gensim's settings, with the subsampling that Mikolov et al. (2013) advise for a large corpus.
dataset: wikipedia
limit: 0
more_datasets: [20news, yelp]
schemes: [L1 001, L1 100, L1 110, L1 111, L2 001, L2 100, L2 110, L2 111]
search_size: 3000
sizes: [1000, 3000]
with_gensim: true
vector_size: 100
window: 5
sample: 0.00001
learning_rate: 0.025
epochs: 5
seeds: [0, 1, 2, 3, 4, 5]
