"""Runs MATLAB code under GNU Octave, and records the same trace as for Python."""
