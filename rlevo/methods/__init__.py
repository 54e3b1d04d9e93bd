"""One small module per family of methods: each joins an engine to the domain interface."""
