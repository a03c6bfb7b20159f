"""Every question against every document."""
