"""Practice on the site: bundles of checked variants, with their hints, HTML and worksheets."""
