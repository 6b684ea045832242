"""The course as its readers get it: a folder to work in, a ZIP to hand out, and a book."""
