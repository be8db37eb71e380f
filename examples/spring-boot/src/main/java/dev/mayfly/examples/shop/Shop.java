package dev.mayfly.examples.shop;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.annotation.EnableCaching;

/** Starts the shop, which runs its {@link Tour} and ends. */
@SpringBootApplication
@EnableCaching
public class Shop {
  public static void main(String[] args) {
    SpringApplication.run(Shop.class, args).close();
  }
}
