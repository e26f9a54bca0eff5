"""The one resolver. It reads facts and a language's settings, never a language's name."""
