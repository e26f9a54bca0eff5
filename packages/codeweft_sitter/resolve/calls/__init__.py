"""Calls: choosing among overloads, and the types that calls return."""
