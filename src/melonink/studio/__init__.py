"""The studio: a local web server (`server`, `routes/`) and the page that it serves (`page/`)."""
