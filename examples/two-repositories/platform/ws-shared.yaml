version: 1
repositories:
  - url: https://git.example.com/team/shop.git
    path: ../shop
