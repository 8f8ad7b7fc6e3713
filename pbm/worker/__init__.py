"""The tick and the GM's commands: the one place where mail, store, render and rules meet."""
