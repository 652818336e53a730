"""The folder of pages: their names and front-matter, what to write and what never to overwrite."""
