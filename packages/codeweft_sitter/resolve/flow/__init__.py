"""The flow of values: what reaches the calls that scopes and types leave open.

It runs after linking, and works backwards from each such call. Its results never change a type.
"""
