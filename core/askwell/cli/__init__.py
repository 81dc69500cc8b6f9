"""The command line: parsing and printing only.

Help and completion load every module here, so a module that brings NumPy is imported inside the function that needs it.
"""

COMPLETION_VARIABLE = "_ASKWELL_COMPLETE"
