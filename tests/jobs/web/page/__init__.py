"""The page, tested in Chromium. As a package, its tests share one browser and the services."""
