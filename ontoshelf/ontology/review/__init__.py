"""Cataloguers' decisions, and the queue of what waits for one."""
