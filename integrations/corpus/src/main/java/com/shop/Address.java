package com.shop;

import java.util.List;
import lombok.Builder;
import lombok.Singular;
import lombok.Value;

/** Has final fields, and no constructor without arguments. */
@Value
@Builder
public class Address {
  String city;
  @Singular List<String> lines;
}
