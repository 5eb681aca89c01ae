"""Why is it wrong? The smallest board, the mistake, the line and the repair."""
