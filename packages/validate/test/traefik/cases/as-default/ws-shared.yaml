environments:
  lab:
    entrypoints:
      websecure: { asDefault: true }
