"""The graph as it is stored, corrected, imported and exported. All SQL on its tables is here, behind `Graph`."""
