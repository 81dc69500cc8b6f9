"""Facts and types that follow from others."""
