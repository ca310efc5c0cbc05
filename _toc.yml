format: jb-book
root: book/introduction
parts:
  - caption: From sound to spectra
    numbered: 1
    chapters:
      - file: notebooks/source_filter
      - file: notebooks/lpc_spectra
  - caption: Visibility graphs
    numbered: 1
    chapters:
      - file: notebooks/representative_spectra
      - file: notebooks/visibility_graphs
      - file: notebooks/identification
      - file: notebooks/feature_importance
      - file: notebooks/robustness
  - caption: Reference
    chapters:
      - file: book/results
      - file: book/manual
      - file: book/development
      - file: book/bibliography
