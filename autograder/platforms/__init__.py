"""Course platforms: reading their downloads, and exporting grades and feedback to them."""
