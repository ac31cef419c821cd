"""What people run: the commands, the HTTP service and the web page."""
