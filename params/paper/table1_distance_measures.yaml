dataset: imdb
limit: 0
epochs: 20
learning_rates: [0.006, 0.02, 0.06, 0.2]
logistic_rates: [0.002]
squared_rates: [0.45]
seeds: [0, 1, 2]
theory_texts: 2000
theory_sizes: [2, 4, 8, 16, 32, 64]
theory_epochs: 1000
