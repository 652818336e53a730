"""The archive as a website: HTML, listings, search, theme assets and the MkDocs plugin."""
