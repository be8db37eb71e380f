package dev.mayfly.internal.copy;

import dev.mayfly.internal.classes.Container;
import dev.mayfly.internal.classes.Kind;
import dev.mayfly.internal.copy.Uncopyable.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Orders the steps that rebuild objects that all reach one another. */
final class CycleWriter {
  /*
   * Serialization fills a hash set while the objects around it are half read, so a child whose
   * hashCode reads its parent lands in the wrong bucket. Here sets and maps come as late as they can:
   *
   *   1. allocate all that can exist empty: plain objects, arrays, mutable containers
   *   2. set the fields of the plain objects
   *   3. fill arrays and lists
   *   4. build what needs its parts first, such as a record, and set the fields that refer to it
   *   5. fill sets and maps
   *   6. run readObject
   *
   * No order suits every hashCode, so a Trial checks the result.
   */

  private final TapeWriter writer;
  private final List<Vertex> members;

  /** The members that are neither plain objects nor complete. */
  private final Set<Vertex> pending = new HashSet<>();

  private final Set<Vertex> triedInThisPass = new HashSet<>();

  /** For each member that cannot be allocated, the plain objects that wait for it. */
  private final Map<Vertex, List<Vertex>> holders = new HashMap<>();

  /** The members come in post-order: apart from the cycles, parts before their holders. */
  CycleWriter(TapeWriter writer, List<Vertex> members) {
    this.writer = writer;
    this.members = members;
  }

  void write() throws Uncopyable {
    List<Vertex> objects = new ArrayList<>();
    List<Vertex> sequences = new ArrayList<>();
    List<Vertex> built = new ArrayList<>();
    List<Vertex> keyed = new ArrayList<>();
    for (Vertex member : members) {
      if (member.kind == Kind.PLAIN && !resolves(member)) {
        objects.add(member);
        writer.allocate(member);
      } else {
        pending.add(member);
      }
    }
    for (Vertex member : members) {
      if (member.slot == null && canAllocate(member)) {
        (member.shape.keyed ? keyed : sequences).add(member);
        writer.allocate(member);
      } else if (member.slot == null) {
        built.add(member);
      }
    }
    objects.forEach(this::setFields);
    completeAll(List.of(sequences, built, keyed));
    if (writer.refillsKeys) {
      keyed.forEach(writer::refill);
    }
    objects.stream().filter(object -> object.runsReadHooks).forEach(writer::finish);
  }

  private static boolean resolves(Vertex member) {
    return member.runsReadHooks && member.shape.description.hasReadResolve();
  }

  private static boolean canAllocate(Vertex member) {
    if (member.kind != Kind.CONTAINER) {
      return member.kind == Kind.ARRAY;
    }
    Container container = member.shape.description.container();
    return container.canAllocate() && member.partsExist(container.settings());
  }

  private void setFields(Vertex object) {
    writer.fill(object);
    for (Object part : object.parts) {
      if (part instanceof Vertex missing && missing.slot == null) {
        holders.computeIfAbsent(missing, unused -> new ArrayList<>()).add(object);
      }
    }
  }

  private void completeAll(List<List<Vertex>> stages) throws Uncopyable {
    while (!pending.isEmpty()) {
      int before = pending.size();
      triedInThisPass.clear();
      for (List<Vertex> stage : stages) {
        for (Vertex member : stage) {
          try {
            complete(member);
          } catch (StackOverflowError e) {
            throw new Uncopyable(member, Reason.TOO_DEEP);
          }
        }
      }
      if (pending.size() == before) {
        Vertex stuck =
            members.stream().filter(member -> member.slot == null).findFirst().orElseThrow();
        throw new Uncopyable(stuck, Reason.CYCLE);
      }
    }
  }

  /** Completes a member after its parts, if it can. Returns whether it and they are complete. */
  private boolean complete(Vertex member) throws Uncopyable {
    if (!pending.contains(member) || !triedInThisPass.add(member)) {
      return !pending.contains(member);
    }
    boolean whole = true;
    for (Object part : member.parts) {
      if (part instanceof Vertex inner && (member.slot == null || inner.slot == null)) {
        whole &= complete(inner);
      }
    }
    // A hook may read its parts, and keep only what it finds in them.
    if (!member.partsExist(member.parts.length) || (member.runsReadHooks && !whole)) {
      return false;
    } else if (member.slot != null) {
      writer.fill(member);
    } else {
      writer.build(member);
      holders.getOrDefault(member, List.of()).forEach(writer::fill);
    }
    pending.remove(member);
    return whole;
  }
}
