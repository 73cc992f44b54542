"""Loading, checking and packing projects, for all front ends."""
