/** Opens nothing: a serializable value must be copied all the same. */
module shop {
  requires dev.mayfly;
  requires java.management;
}
