spring:
  main.banner-mode: off
  cache.cache-names: listed
  ssl.bundle.pem.own:
    keystore:
      certificate: ${pem}
      private-key: ${pem}
    truststore.certificate: ${pem}
management.endpoints.web.exposure.include: health, mayfly
mayfly:
  defaults.max-entries: 100
  caches:
    typed.expire-after-write: 1h
