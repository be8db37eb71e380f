package dev.mayfly;

/** A condition on {@link MayflyCache#expire} and {@link MayflyCache#expireAt}, as in Redis. */
public enum ExpireOption {
  /** Only if the entry has no deadline. Cannot be combined with another option. */
  NX,
  /** Only if the entry has a deadline. */
  XX,
  /** Only if the new deadline is later. No deadline is later than having none. */
  GT,
  /** Only if the new deadline is earlier. Every deadline is earlier than having none. */
  LT
}
