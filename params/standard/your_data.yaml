# Give your file with --set path=FILE. The other settings follow from its size.
repeats: 0
demo_size: 2400
