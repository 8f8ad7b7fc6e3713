"""One pass of the worker: collect, advance, remind and deliver; and when the next pass is needed."""
