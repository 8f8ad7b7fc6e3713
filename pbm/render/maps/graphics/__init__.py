"""What maps and charts are drawn with: geometry, SVG, text sizes and small pictures."""
