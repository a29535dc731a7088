# Symbols that mean the same in every lesson. A lesson can declare more in a `symbols` block.
- symbol: P
  role: probability
  meaning: The probability of the event in the brackets
  values: 0 to 1

- symbol: \mid
  role: notation
  meaning: Read "given". What follows is taken as known
