# The second paper's ten folds and 100 dimensions, with three seeds whatever the size of the data.
folds: 10
vector_size: 100
repeats: 3
demo_size: 0
