"""Turns the Markdown of one page into safe HTML. Knows neither MkDocs nor the other pages."""
