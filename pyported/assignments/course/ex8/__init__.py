"""Anomalies and recommenders."""
