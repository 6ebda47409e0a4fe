# The most that a teacher is asked about. Each of the user's pairs saves a sentence.
# `defaults` is the preset `standard`. Each other entry holds only its differences.
defaults:
  teacher: {sentences: 3000, words: 30000, fewest: 400}

quick:
  teacher: {sentences: 200, words: 2500, fewest: 0}

paper:
  teacher: {sentences: 100000, words: 2000000, fewest: 5000}
