"""One life cycle for all work that a worker does, with the database as the queue."""
