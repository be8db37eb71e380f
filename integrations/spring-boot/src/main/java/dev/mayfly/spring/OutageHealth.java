package dev.mayfly.spring;

import static java.util.Objects.requireNonNull;

import dev.mayfly.MayflyCache;
import dev.mayfly.internal.cache.MethodCache;
import dev.mayfly.internal.config.SettingInForce;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Supplies Boot's {@code Health} from the caches' breakers, without calling Redis.
 *
 * <p>An outage that callers bypass is {@code DEGRADED}. Boot leaves a status that it does not know
 * out of the overall one, so the instance stays in service; all instances share the server, and
 * taking them out would turn a slow application into none.
 */
final class OutageHealth implements Supplier<Object> {
  private final ContextManager manager;

  OutageHealth(ContextManager manager) {
    this.manager = manager;
  }

  @Override
  public Object get() {
    List<MayflyCache<?, ?>> unreachable =
        manager.openCaches().values().stream()
            .filter(cache -> !requireNonNull(MethodCache.of(cache)).isAvailable())
            .toList();
    if (unreachable.isEmpty()) {
      return health("UP", Map.of());
    }
    return health(
        unreachable.stream().anyMatch(OutageHealth::failsItsCallers) ? "DOWN" : "DEGRADED",
        Map.of("unreachable", unreachable.stream().map(MayflyCache::getName).sorted().toList()));
  }

  /** Code that asks for the exceptions handles them: Hibernate's regions go to the database. */
  private static boolean failsItsCallers(MayflyCache<?, ?> cache) {
    SettingInForce onOutage =
        SettingInForce.of(ContextManager.configurationOf(cache)).get("on-outage");
    return onOutage != null
        && !ContextManager.configurationOf(cache).isBroadcastEnabled()
        && onOutage.value().equals("fail")
        && !onOutage.origin().equals(SettingInForce.CODE);
  }

  /** Calls {@code Health.status(status).withDetails(details).build()}. */
  private static Object health(String status, Map<String, ?> details) {
    Class<?> health = BootType.HEALTH.find().orElseThrow();
    Object builder = call(ClassUtils.getMethod(health, "status", String.class), null, status);
    call(ClassUtils.getMethod(builder.getClass(), "withDetails", Map.class), builder, details);
    return call(ClassUtils.getMethod(builder.getClass(), "build"), builder);
  }

  private static Object call(Method method, @Nullable Object target, Object... arguments) {
    return requireNonNull(ReflectionUtils.invokeMethod(method, target, arguments));
  }
}
