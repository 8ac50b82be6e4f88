"""The parts of scripts/freeze.py."""
