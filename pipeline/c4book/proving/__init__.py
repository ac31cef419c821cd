"""Proves one hard position on many cores, and keeps the proof in a folder.

`tree` holds what is proven about the top of the game tree, and `frontier` says which of its leaves to search next.
`driver` hands those to workers, which run `tasks`. `writer` stores the parts that changed, and `reader` reads them.
"""
