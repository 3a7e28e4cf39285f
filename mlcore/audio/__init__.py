"""Features of recorded music, and synthesised clips to try them on."""
