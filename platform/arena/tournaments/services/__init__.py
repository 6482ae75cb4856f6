"""What people do to a tournament: schedule it, enter it, and steer it while it runs."""
