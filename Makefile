.PHONY: notebooks
notebooks:
	python -m paravec.batch.pairs notebooks
