# Needs `pip install -e '.[lint]'` in the active environment.
repos:
  - repo: local
    hooks:
      - id: ruff
        name: ruff
        entry: ruff check
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: ruff format --check
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: mypy
        language: system
        files: ^robots_hook/
        pass_filenames: false
      - id: robots-hook
        name: robots-hook
        entry: robots-hook check --pre-commit
        language: system
        files: ^examples/friendly-group/before\.txt$
