"""Scoring models by their exported files."""
