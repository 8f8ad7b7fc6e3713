"""One warband: its roster, its totals and its limits."""
