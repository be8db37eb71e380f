package dev.mayfly.internal.store;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What a store answers to a request for a {@link Ticket}. */
public sealed interface Lookup<K> permits Ticket, Lookup.Found, Lookup.Loading, Lookup.Busy {
  /** The key has this value, in its stored form, and needs no load. */
  record Found<K>(Object value) implements Lookup<K> {}

  /**
   * Another load has the ticket, and no write has overtaken it so far.
   *
   * @param resource that ticket's {@link Ticket#resource}
   * @param outcome gives what its holder {@link Ticket#release releases} it with, or else null
   */
  record Loading<K>(Object resource, CompletableFuture<@Nullable Object> outcome)
      implements Lookup<K> {}

  /** No ticket can be had without waiting. */
  record Busy<K>() implements Lookup<K> {}
}
