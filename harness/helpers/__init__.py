"""What the built-in plugins share with the core, for any plugin to use."""
