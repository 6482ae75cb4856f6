"""Events that repeat: their dates, the settings that they share, and their seasons."""
