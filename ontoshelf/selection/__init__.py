"""Profiles, the budget, the multi-objective choice, orders and collection gaps."""
