# From the root of a checkout: conda env create -f environment.yml
name: speakerbook
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - git
  - jupyterlab>=4.2
  - librosa>=0.11
  - numba>=0.61
  - numpy>=2
  - pandas>=2.2
  - scikit-learn>=1.5
  - scipy>=1.13
  - pip
  # pip adds what remains of pyproject.toml's dependencies.
  - pip:
      - noisereduce
      - sphinx-mathjax-offline
      - --editable .
