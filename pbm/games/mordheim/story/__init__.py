"""A warband's turn as a paragraph, made from its log and its ledger. No rule reads it."""
