package dev.mayfly.redis;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * Keys whose fields are not their equality, as applications write them. Records that release 0.1.0
 * wrote hold some of them, so their names and fields must stay.
 */
@SuppressWarnings({"serial", "EqualsGetClass", "NonApiType"})
final class OddKeys {
  private OddKeys() {}

  /** Takes its hash and its equality from one list, as generated code does from its fields. */
  abstract static class Compared implements Serializable {
    private static final long serialVersionUID = 1L;

    abstract Object identity();

    @Override
    public final boolean equals(Object other) {
      return other != null
          && getClass() == other.getClass()
          && Objects.equals(identity(), ((Compared) other).identity());
    }

    @Override
    public final int hashCode() {
      return Objects.hashCode(identity());
    }
  }

  /** Keeps a call's arguments in a transient field, and serializes only their hash. */
  static final class Call implements Serializable {
    private static final long serialVersionUID = 1L;
    private final String method = "find";
    private final transient Object[] arguments;
    private final int hash;

    Call(Object... arguments) {
      this.arguments = arguments;
      hash = Arrays.deepHashCode(arguments);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Call call
          && method.equals(call.method)
          && Arrays.deepEquals(arguments, call.arguments);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  /** Equal by its id, or by its name while either has none. Its subclasses equal it. */
  static class Customer implements Serializable {
    private static final long serialVersionUID = 1L;
    final Long id;
    final String name;
    final List<Customer> friends = new ArrayList<>();

    Customer(Long id, String name) {
      this.id = id;
      this.name = name;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Customer that
          && ((id != null && that.id != null) ? id.equals(that.id) : name.equals(that.name));
    }

    @Override
    public int hashCode() {
      return 1;
    }
  }

  static final class Regular extends Customer {
    final int visits;

    Regular(Long id, int visits) {
      super(id, "regular");
      this.visits = visits;
    }
  }

  /** Works its hash out on first use, and compares it first if both sides have one. */
  static final class LazyHash implements Serializable {
    private static final long serialVersionUID = 1L;
    private final String text;
    private int hash;

    LazyHash(String text) {
      this.text = text;
    }

    LazyHash used() {
      hash = text.hashCode();
      return this;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof LazyHash that
          && (hash == 0 || that.hash == 0 || hash == that.hash)
          && text.equals(that.text);
    }

    @Override
    public int hashCode() {
      return used().hash;
    }
  }

  /** Compares a form of its text that it works out on first use. */
  static final class LazyPath extends Compared {
    private final String text;
    private String normal;

    LazyPath(String text) {
      this.text = text;
    }

    @Override
    Object identity() {
      if (normal == null) {
        normal = text.replace('\\', '/');
      }
      return normal;
    }
  }

  /** The usual equals, of all its fields. */
  static final class Search extends Compared {
    private static final long serialVersionUID = 1L;
    private final Object term;
    private final int[] years;

    Search(Object term, int... years) {
      this.term = term;
      this.years = years;
    }

    @Override
    Object identity() {
      return Arrays.asList(term, Arrays.toString(years));
    }
  }

  static final class Email extends Compared {
    private static final long serialVersionUID = 1L;
    private final String text;

    Email(String text) {
      this.text = text;
    }

    @Override
    Object identity() {
      return text.strip().toLowerCase(Locale.ROOT);
    }
  }

  static final class Price extends Compared {
    private final BigDecimal amount;

    Price(String amount) {
      this.amount = new BigDecimal(amount);
    }

    @Override
    Object identity() {
      return amount.stripTrailingZeros();
    }
  }

  /** Looks into its parts, and reads what their own equals does not. */
  static final class Names extends Compared {
    private final List<Customer> customers;

    Names(Customer... customers) {
      this.customers = List.of(customers);
    }

    @Override
    Object identity() {
      return customers.stream().map(customer -> customer.name).toList();
    }
  }

  /** A record that ignores a component which may not be null. */
  record Labelled(long id, String label) {
    Labelled {
      Objects.requireNonNull(label);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Labelled that && id == that.id;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(id);
    }
  }

  /** An enum written by hand. */
  static final class Side implements Serializable {
    static final Side LEFT = new Side(true);
    static final Side RIGHT = new Side(false);
    private static final long serialVersionUID = 1L;
    private final boolean left;

    private Side(boolean left) {
      this.left = left;
    }

    private Object readResolve() {
      return left ? LEFT : RIGHT;
    }
  }

  /** Has no equals. */
  static final class Filter implements Serializable {
    private static final long serialVersionUID = 1L;
    final String text;

    Filter(String text) {
      this.text = text;
    }
  }

  static final class TenantList extends ArrayList<String> {
    private final String tenant;

    TenantList(String tenant) {
      this.tenant = tenant;
    }

    @Override
    public boolean equals(Object other) {
      return super.equals(other)
          && (!(other instanceof TenantList that) || tenant.equals(that.tenant));
    }

    @Override
    public int hashCode() {
      return super.hashCode();
    }
  }

  static final class Hour extends Compared {
    private final long millis;

    Hour(long millis) {
      this.millis = millis;
    }

    @Override
    Object identity() {
      return millis / 3_600_000;
    }
  }

  static final class Friendship extends Compared {
    private final long first;
    private final long second;

    Friendship(long first, long second) {
      this.first = first;
      this.second = second;
    }

    @Override
    Object identity() {
      return List.of(Math.min(first, second), Math.max(first, second));
    }
  }

  static final class AnyOrder extends Compared {
    private final List<String> words = List.of("a", "b");

    @Override
    Object identity() {
      return new HashSet<>(words);
    }
  }

  static final class InOrder extends Compared {
    private final LinkedHashSet<String> words = new LinkedHashSet<>(List.of("a", "b"));

    @Override
    Object identity() {
      return List.copyOf(words);
    }
  }

  /** Compares a hash that differs between JVMs. */
  static final class Weekday extends Compared {
    private final DayOfWeek day = DayOfWeek.MONDAY;
    private final int hash = day.hashCode();

    @Override
    Object identity() {
      return Arrays.asList(hash, day);
    }
  }
}
