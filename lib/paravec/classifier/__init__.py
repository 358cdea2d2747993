"""`TextClassifier`, from raw strings to labels. Start with text_classifier.py.

1. `ngram_index` and `weighting` turn each text into one sparse row of n-grams of words, and
   `character_index` into another, of runs of characters.
2. `feature_models` fits several linear models to such rows, most of them by `svm`.
3. `validation` holds texts out, and `blending` weighs the models by their scores on those.

`train_command` and `predict_command` are `paravec train` and `paravec predict`.
"""
