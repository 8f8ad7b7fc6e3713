"""Prices, buying, selling and recruiting."""
