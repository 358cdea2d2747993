"""Helpers that only a few notebooks use. The library proper imports none of them."""
