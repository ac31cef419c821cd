"""The compiled search. Importing anything from here loads numba, so `Solver` does it only when it has to search."""
