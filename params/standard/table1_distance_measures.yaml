dataset: imdb
limit: 0
epochs: 4
min_count: 10
learning_rates: [0.015, 0.05, 0.15]
logistic_rates: [0.005]
squared_rates: [0.45, 0.9]
seeds: [0, 1, 2]
theory_texts: 400
theory_sizes: [2, 8, 24, 64]
theory_epochs: 300
