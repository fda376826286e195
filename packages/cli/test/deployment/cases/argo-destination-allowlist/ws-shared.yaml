environments:
  lab:
    expectations:
      - { host: admin.example.com, public: false }
      - { url: 'http://admin.example.com/', service: web, namespace: admin }
