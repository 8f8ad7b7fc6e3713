"""Tells what a sender newly wrote from quotes, forwards and signatures."""
