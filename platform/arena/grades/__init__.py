"""Points for students: milestones, closing runs and the gradebook."""
