"""The process and its machine: devices, the model hub, progress and privacy."""
