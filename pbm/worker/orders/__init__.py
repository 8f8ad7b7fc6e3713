"""Carrying orders out."""
