"""An author's tools on the site: tests between versions, and games for training."""
