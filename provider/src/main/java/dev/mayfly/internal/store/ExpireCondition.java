package dev.mayfly.internal.store;

import dev.mayfly.ExpireOption;
import dev.mayfly.internal.time.Expiry;
import java.util.Objects;

/** The {@link ExpireOption}s of one call, all of which must hold. */
public record ExpireCondition(boolean nx, boolean xx, boolean gt, boolean lt) {
  public static final ExpireCondition ALWAYS = new ExpireCondition(false, false, false, false);
  public static final ExpireCondition HAS_DEADLINE = new ExpireCondition(false, true, false, false);

  /** Combines a caller's options, refusing those that Redis refuses. */
  public static ExpireCondition of(String cacheName, ExpireOption... options) {
    if (options.length == 0) {
      return ALWAYS;
    }
    boolean nx = false;
    boolean xx = false;
    boolean gt = false;
    boolean lt = false;
    for (ExpireOption option : options) {
      Objects.requireNonNull(option, () -> "Cache '" + cacheName + "' got a null expire option.");
      nx |= option == ExpireOption.NX;
      xx |= option == ExpireOption.XX;
      gt |= option == ExpireOption.GT;
      lt |= option == ExpireOption.LT;
    }
    if ((nx && (xx || gt || lt)) || (gt && lt)) {
      throw new IllegalArgumentException(
          "Cache '%s' got expire options that exclude each other. Pass NX alone, and GT or LT but not both."
              .formatted(cacheName));
    }
    return new ExpireCondition(nx, xx, gt, lt);
  }

  public boolean allows(long currentDeadline, long newDeadline) {
    boolean hasDeadline = currentDeadline != Expiry.NO_DEADLINE;
    return !(nx && hasDeadline)
        && !(xx && !hasDeadline)
        && !(gt && newDeadline <= currentDeadline)
        && !(lt && newDeadline >= currentDeadline);
  }
}
