package dev.mayfly.compatibility;

enum Genre {
  FICTION,
  SCIENCE
}
