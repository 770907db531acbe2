"""The local web app in which TAs make decisions."""
