"""One module for each area. The harness finds them by itself."""
