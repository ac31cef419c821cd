"""Books in other programs' formats and as plain tables: `export_book` writes them, and `import_book` reads them."""
