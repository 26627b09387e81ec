"""查重: whether an offer is held, on order, or offered twice."""
