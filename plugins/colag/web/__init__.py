"""The CoLAG explorer: the domain on the web."""
