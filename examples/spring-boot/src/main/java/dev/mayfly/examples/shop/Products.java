package dev.mayfly.examples.shop;

import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;

interface Products extends JpaRepository<Product, Long> {
  @Cacheable(cacheNames = "quotes", sync = true)
  @Query("select min(cents) from Product where category = :category")
  long lowestPrice(String category);

  Product findFirstByCategoryOrderByCents(String category);
}
