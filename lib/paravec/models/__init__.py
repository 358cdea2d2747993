"""Estimators that turn texts into vectors, and what can be done with the vectors."""
