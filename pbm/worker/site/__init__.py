"""A campaign's public web site: its pages, and keeping them up to date."""
