"""The orders that change one warband: shopping, answers to choices, and the GM's corrections."""
