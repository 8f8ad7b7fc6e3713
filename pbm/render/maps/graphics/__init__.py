"""What maps and charts are drawn with: geometry, SVG, text layout, emblems and scenery symbols."""
