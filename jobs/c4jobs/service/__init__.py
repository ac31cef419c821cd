"""The HTTP service behind `c4book serve`."""
