"""The gradebook: every student's points, and its exports."""
