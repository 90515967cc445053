"""What a plugin implements, what it is handed, and how it is found."""
