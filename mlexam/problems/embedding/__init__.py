"""PCA and other embeddings."""
