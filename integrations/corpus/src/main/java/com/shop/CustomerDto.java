package com.shop;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import lombok.Data;

/** The usual DTO: mutable, and not Serializable. */
@Data
public class CustomerDto {
  private long id;
  private String name;
  private LocalDate since;
  private List<Address> addresses = new ArrayList<>();
}
