"""Checks that find the faults in sites which still resolve, or which no edge stands for."""
