"""The page for a projector, which a presenter steps through and the audience follows."""
