"""Every file format that is read, and how each becomes glTF, pixels or samples."""
