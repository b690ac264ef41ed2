"""Cognitive maps from camera frames."""
