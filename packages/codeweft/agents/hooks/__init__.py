"""The hooks that coding agents run."""
