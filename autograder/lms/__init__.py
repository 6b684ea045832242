"""The files that learning management systems hand out and take back, one module a format."""
