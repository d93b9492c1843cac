site_name: paretomenus
strict: true
use_directory_urls: false
exclude_docs: |
  *.py
  __pycache__/
hooks: [docs/site_hooks.py]
validation: { omitted_files: warn, absolute_links: warn, unrecognized_links: warn, anchors: warn }

theme:
  name: material
  font: false
  features: [navigation.tabs, navigation.sections, navigation.footer, content.code.copy]

markdown_extensions:
  - attr_list
  - mkdocs-click
  - pymdownx.arithmatex: { generic: true }
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [reference, properties]
          options:
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            separate_signature: true
            show_signature_annotations: true
            heading_level: 3
            members_order: source

nav:
  - Start:
      - index.md
      - tutorial.md
  - How to:
      - how-to/run-the-suite.md
      - how-to/check-a-learner.md
      - how-to/analyse-a-game.md
      - how-to/bring-a-game.md
      - how-to/design-a-learner.md
      - how-to/test-a-conjecture.md
      - how-to/make-pictures.md
      - how-to/sweep.md
      - how-to/cite.md
  - Reference:
      - commands.md
      - api.md
      - formats.md
      - menus.md
      - mean-based.md
      - learners.md
      - checker.md
      - equilibria.md
  - The project:
      - evidence.md
      - mutation.md
      - performance.md
      - code-map.md
