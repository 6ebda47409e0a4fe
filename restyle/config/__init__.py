"""Settings: resolving `params.yaml` against the defaults and presets, and migrating it."""
