"""How `spec.merge` tells which part of one version is which part of another."""
