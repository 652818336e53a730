"""Measures the product against the cost of reading its store: `python -m tests.benchmark USER_FOLDER`."""
