environments:
  lab:
    entrypoints: { web: { port: 8000 }, websecure: { port: 8443 } }
