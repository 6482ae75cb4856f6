"""A private copy of a league with a made-up class, in which a lecturer tries a term out."""
