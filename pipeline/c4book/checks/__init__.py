"""`check`: the reasons to trust a build or a book, each tested anew."""
