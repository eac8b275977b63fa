"""Plain HTTP: who may ask, and files on their way in and out."""
