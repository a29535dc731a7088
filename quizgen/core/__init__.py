"""Infrastructure that knows nothing of probability: errors, file I/O, numbers, the cache and the process pool."""
