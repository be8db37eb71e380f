mayfly:
  defaults:
    max-entries: 100
    expire-after-write: 10m
  caches:
    books:by-isbn:
      maxEntries: ${books.bound:200}
    com.shop.*:
      max-entries: 300
    "[com.shop.Order]":
      max_entries: 400
      listeners:
        - class: dev.mayfly.spring.EnvironmentSettingsTest$Listener
          synchronous: true
    Store:
      max-entries: 500
    declared:
