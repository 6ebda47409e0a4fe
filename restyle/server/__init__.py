"""The HTTP service: one model, batched requests, and releases picked up while it runs."""
