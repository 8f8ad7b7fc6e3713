"""Ludus in Tabula's foothold campaign."""
