# From the root of a checkout:
#   conda env create -f environment.yml
#   conda activate regression-course
name: regression-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipywidgets
  - jupyterlab
  - jupytext
  - matplotlib-base
  - nbgrader
  - numpy
  - pandas
  - scikit-learn
  - pip
  # The course itself, and whatever else pyproject.toml asks for.
  - pip:
      - --editable .
