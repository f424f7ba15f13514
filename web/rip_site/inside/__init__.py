"""Code that the build runs inside Pyodide, or ships to run there."""
