# Marks the fixtures as a separate course, so that their exam records reserve nothing in this repository.
site_name: Fixtures
