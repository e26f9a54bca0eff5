"""What a compiler or the runtime would reject in a file. What cannot be told is not reported."""
