package dev.mayfly.stress;

/** How hard Lincheck and jcstress look: the system property {@code stress.effort}. */
enum Effort {
  QUICK,
  LONG;

  static final Effort CHOSEN = valueOf(System.getProperty("stress.effort", "QUICK"));

  static int either(int quick, int whenLong) {
    return CHOSEN == QUICK ? quick : whenLong;
  }
}
