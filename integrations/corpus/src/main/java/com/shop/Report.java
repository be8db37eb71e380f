package com.shop;

import lombok.Value;

/** Is no plain data, since it holds a thread. */
@Value
public class Report {
  String title;
  Thread worker;
}
