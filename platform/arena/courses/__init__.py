"""What a lecturer needs: a class list, milestones, closing runs, a gradebook and a similarity report."""
