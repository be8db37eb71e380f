mayfly:
  defaults:
    max-entries: 10000
  caches:
    quotes:
      expire-after-write: 2s
    products:
      expire-after-write: 3s

spring:
  main.banner-mode: "off"
  jpa.properties.hibernate.generate_statistics: true
logging.level.root: warn
