name: cardlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12  # Binder reads one version here, and not a range
  - cloudpickle>=3.0
  - ipykernel>=7.4
  - ipywidgets>=8.1.5
  - jinja2>=3.1
  - jupyter_server>=2.4
  - jupyterlab>=4.4
  - matplotlib-base>=3.9
  - nbclient>=0.10
  - nbconvert>=7.16
  - nbformat>=5.10
  - notebook>=7.4
  - numpy>=2.0
  - openpyxl>=3.1
  - pillow>=11.0
  - psutil>=5.9.5
  - scipy>=1.13
  - pip
  - pip:
      - -e .
