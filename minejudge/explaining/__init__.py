"""Why is it wrong? The smallest failing board, the likely mistake, and the lines behind it."""
