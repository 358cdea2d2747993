# The tour stays small: the ledger comes from the other notebooks.
limit: 10000
