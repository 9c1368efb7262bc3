"""The values of the steps that take several fields. Each is read from its text, and spelt again."""
