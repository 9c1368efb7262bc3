"""A three.js game that loads by path under one root."""
