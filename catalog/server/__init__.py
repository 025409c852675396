"""The Redis server that a workspace installs, starts and stops for itself."""
