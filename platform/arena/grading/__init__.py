"""What an organiser needs for grades: members, sources, likenesses and the closing run."""
