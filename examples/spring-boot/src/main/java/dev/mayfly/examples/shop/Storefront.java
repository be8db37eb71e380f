package dev.mayfly.examples.shop;

import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Service;

/**
 * Returns what services usually do. None of it is Serializable, and its caches have no settings.
 */
@Service
class Storefront {
  private final Products products;

  Storefront(Products products) {
    this.products = products;
  }

  @Cacheable("pages")
  Page<Product> browse(Pageable pageable) {
    return products.findAll(pageable);
  }

  @Cacheable("offers")
  Offer offer(String category) {
    return new Offer(products.findFirstByCategoryOrderByCents(category));
  }

  @Cacheable("responses")
  ResponseEntity<Offer> respond(String category) {
    var offer = new Offer(products.findFirstByCategoryOrderByCents(category));
    return ResponseEntity.ok().eTag(Long.toString(offer.cents)).body(offer);
  }
}
