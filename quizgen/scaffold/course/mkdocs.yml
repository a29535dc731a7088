site_name: My probability course

theme:
  name: material
  font: false # so that readers' browsers ask no other site for anything
  features: [navigation.footer]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark mode }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light mode }

plugins:
  - search
  - quizgen:
      seed: first term # another seed draws other practice problems

markdown_extensions:
  - admonition
  - pymdownx.superfences

nav:
  - index.md
  - two-draws.md
