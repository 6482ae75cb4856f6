"""Points for students: milestones, closing runs, marks and the gradebook."""
