site_name: Derivations
site_description: A machine-learning book that cannot print a wrong step
site_url: !ENV [SITE_URL, null]

theme:
  name: material
  font: false
  favicon: assets/derivations/icon.svg
  icon:
    logo: material/equal-box
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - search.highlight
    - toc.integrate
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night, name: Switch to the dark theme}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: {icon: material/white-balance-sunny, name: Switch to the light theme}

extra_css:
  - assets/derivations/theme.css

plugins:
  - search
  - derivations:
      cells: ["*"]
      reuse_outputs: true
      notebooks: [chapters/*]
      uncounted: [index.md, preface.md, notation.md, playground.md, guide/*, reference/*]
      repository_links: true
  - mkdocstrings:
      enable_inventory: false
      handlers:
        python:
          options:
            docstring_section_style: list
            docstring_options: {warn_missing_types: false}
            filters: ["!^_"]
            heading_level: 3
            inherited_members: true
            line_length: 100
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false

markdown_extensions:
  - admonition
  - attr_list
  - derivations.guard
  - footnotes
  - md_in_html
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.tabbed:
      alternate_style: true
  - smarty
  - toc:
      permalink: true

validation:
  absolute_links: warn
  unrecognized_links: warn

nav:
  - Home: index.md
  - preface.md
  - notation.md
  - glossary.md
  - Identities to use: appendix.md
  - Linear models:
      - 1. Linear regression: chapters/01-linear-regression.md
      - 2. Gradient descent: chapters/02-gradient-descent.md
      - 3. The LMS rule: chapters/03-lms.md
      - 4. The normal equations: chapters/04-normal-equations.md
      - 5. Why least squares: chapters/05-likelihood.md
      - 6. Logistic regression: chapters/06-logistic-regression.md
  - Support vector machines:
      - 7. Margins and the dual: chapters/07-margins.md
      - 8. Soft margins: chapters/08-soft-margins.md
      - 9. Kernels: chapters/09-kernels.md
  - Trees, and a case study:
      - 10. Gradient boosting: chapters/10-boosting.md
      - 11. A census case study: chapters/11-census.md
  - Variance and penalties:
      - 12. Bias, variance and validation: chapters/12-bias-variance.md
      - 13. Ridge, lasso and priors: chapters/13-ridge-lasso.md
  - Softmax and networks:
      - 14. The exponential family and softmax: chapters/14-softmax.md
      - 15. Networks and backpropagation: chapters/15-backpropagation.md
  - Learning without targets:
      - 16. Principal components: chapters/16-principal-components.md
      - 17. k-means, mixtures and EM: chapters/17-mixtures.md
  - Check it yourself:
      - What was proved: verification.md
      - Check your own work: playground.md
  - Write your own:
      - guide/tutorial.md
      - guide/notes.md
      - guide/unknown.md
      - Reference:
          - reference/notation.md
          - reference/readings.md
          - reference/chapters.md
          - reference/figures.md
          - reference/testing.md
          - reference/command.md
          - reference/python.md
          - reference/plugin.md
          - reference/models.md
          - reference/trust.md
          - reference/limits.md
          - reference/benchmarks.md
          - reference/architecture.md
          - reference/public.md
  - notices.md
