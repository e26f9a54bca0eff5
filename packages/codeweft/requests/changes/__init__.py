"""The `changes` request: what a diff touches, breaks and reaches."""
