"""What a teacher needs for grades: closing runs, their sheets, and the members' sources."""
