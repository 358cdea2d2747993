dataset: rt2k
limit: 0
seeds: [0, 1, 2, 3, 4]
