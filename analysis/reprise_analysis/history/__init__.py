"""Metrics over commits, from stored runs."""
