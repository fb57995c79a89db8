"""Runs the same rules and streams through the engine and the interpreter, and compares them."""
