"""The Tablić Arena site: a Django project with an app for each noun."""
