"""A folder that holds one corpus: its layout, settings and schemas, and how it is made and upgraded."""
