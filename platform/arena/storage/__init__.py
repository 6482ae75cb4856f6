"""The file store, on a disk or in an S3 bucket, and the detection of outages of the store or the database."""
