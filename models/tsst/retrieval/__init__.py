"""Retrieving sentences of the target style (section 3.3): dense, sparse or at random."""
