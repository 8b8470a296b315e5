name: cardlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipykernel>=7.4
  - ipywidgets>=8.1.5
  - jupyterlab>=4.4
  - matplotlib-base>=3.9
  - notebook>=7.4
  - numpy>=2.0
  - openpyxl>=3.1
  - pillow>=11.0
  - pygments>=2.16
  - scipy>=1.13
  - tqdm>=4.66.3
  - pip
  - pip:
      - -e .
