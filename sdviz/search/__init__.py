"""Finding rules: the bit index, the counting kernels, the methods and the ranking."""
