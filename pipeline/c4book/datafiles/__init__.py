"""People's data files: what their names promise, and the one way in which `label` and `import` read their rows."""
