"""What every page and API route shares: layout, styles, paging and headers."""
