"""Times pbm's work beside its floor. docs/performance.md has the method."""
