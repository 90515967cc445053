"""Counting catenae: the connected pieces of dependency trees, at three levels."""
