"""The built-in plugins. They use only what `harness` offers to any third party."""
