"""Stores in, sessions out. Each reader's field names end in its own package."""
