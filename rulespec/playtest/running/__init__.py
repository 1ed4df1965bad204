"""Plays a plan's games, on threads or on a cluster, and adds them up."""
