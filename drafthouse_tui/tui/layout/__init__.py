"""Arranges the panes: their widths side by side, and their tabs when one shows at a time."""
