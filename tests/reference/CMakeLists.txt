# The engine against a reference interpreter.
