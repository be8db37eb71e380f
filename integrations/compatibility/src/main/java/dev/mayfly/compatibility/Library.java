package dev.mayfly.compatibility;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;

/** The application. Run by itself, it prints a {@link Report} and ends. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableCaching
public class Library {
  private Library() {}

  public static void main(String[] args) {
    try (ConfigurableApplicationContext context = SpringApplication.run(Library.class, args)) {
      context.getBean(Report.class).get().forEach(System.out::println);
    }
  }
}
