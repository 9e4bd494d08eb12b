"""The studio page and the HTTP API."""
