"""Everything that brings data in: users' tables, the benchmarks, the sample, and outputs made elsewhere."""
