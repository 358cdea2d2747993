"""A runnable companion to two papers on word and text embeddings."""
