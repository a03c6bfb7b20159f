"""PDF, Word and HTML files as the Markdown-like text that the rest of the package reads."""
