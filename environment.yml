name: cardlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - beautifulsoup4>=4.12
  - cloudpickle>=3.0
  - ipykernel>=7.4
  - ipywidgets>=8.1.5
  - jinja2>=3.1
  - jupyter_client>=7.4.9
  - jupyter_server>=2.4
  - jupyterlab>=4.4
  - matplotlib-base>=3.9
  - mistune>=3.0
  - nbclient>=0.10
  - nbconvert>=7.16
  - nbformat>=5.10
  - notebook>=7.4
  - numpy>=2.0
  - openpyxl>=3.1
  - pillow>=11.0
  - psutil>=5.9.5
  - pygments>=2.16
  - scipy>=1.13
  - tqdm>=4.66.3
  - pip
  - pip:
      - -e .
