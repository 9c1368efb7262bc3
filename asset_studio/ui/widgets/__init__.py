"""The pieces that panels and dialogs are built from. None knows a panel."""
