"""What each page of the site shows, as a template and its values. Knows no MkDocs."""
