"""The REST API. Its routes and fields are public: they may be added to, but never renamed or removed."""
