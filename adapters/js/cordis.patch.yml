- insert:
    - id: ponytail
      name: ponytail-wasm
