"""The pages. Each reads the request, calls the API and fills a template."""
