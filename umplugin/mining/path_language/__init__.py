"""The language of expected paths (after Donnellan and Pahl), in plain Python so that settings can use it."""
