"""Files for Protégé and for SKOS tools, and the way back from Protégé."""
