"""The list of an asset's steps and their editors, for the Recipe tab and the import dialog."""
