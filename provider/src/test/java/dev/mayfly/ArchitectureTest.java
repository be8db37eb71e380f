package dev.mayfly;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Parses the sources of every published module, so none of them has to be built first. */
final class ArchitectureTest {
  private static final List<String> MODULES =
      List.of(
          "provider",
          "redis",
          "integrations/cdi",
          "integrations/hibernate",
          "integrations/spring-boot");
  private static final Pattern INTERNAL = Pattern.compile("dev\\.mayfly\\.(internal|redis)\\..+");
  private static final Pattern OWN_TYPE = Pattern.compile("(dev\\.mayfly[a-z0-9.]*)\\.[A-Z]\\w*");

  private static final List<CompilationUnitTree> files = new ArrayList<>();

  @BeforeAll
  static void parse() throws IOException {
    List<Path> paths = new ArrayList<>();
    for (String module : MODULES) {
      try (Stream<Path> tree = Files.walk(Path.of("..", module, "src/main/java/dev"))) {
        tree.filter(path -> path.toString().endsWith(".java")).forEach(paths::add);
      }
    }
    var compiler = ToolProvider.getSystemJavaCompiler();
    try (var manager = compiler.getStandardFileManager(null, null, UTF_8)) {
      var sources = manager.getJavaFileObjectsFromPaths(paths);
      ((JavacTask) compiler.getTask(null, manager, null, null, null, sources))
          .parse()
          .forEach(files::add);
    }
  }

  @Test
  void noTwoTopLevelTypesShareAName() {
    Map<String, List<String>> packagesByName =
        files.stream()
            .flatMap(file -> types(file).map(it -> Map.entry(it.getSimpleName() + "", pack(file))))
            .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));

    assertThat(packagesByName).containsKey("MayflyCache");
    assertThat(packagesByName.entrySet()).filteredOn(it -> it.getValue().size() > 1).isEmpty();
  }

  @Test
  void noPackagesFormACycle() {
    Map<String, Set<String>> uses = new TreeMap<>();
    for (CompilationUnitTree file : files) {
      for (String name : names(file)) {
        Matcher type = OWN_TYPE.matcher(name);
        if (type.matches() && !type.group(1).equals(pack(file))) {
          uses.computeIfAbsent(pack(file), unused -> new TreeSet<>()).add(type.group(1));
        }
      }
    }
    assertThat(uses.get("dev.mayfly.internal.config")).contains("dev.mayfly");

    // Peels off packages that use no other, and those that no other uses, until only cycles remain.
    boolean peeled = true;
    while (peeled) {
      uses.values().forEach(used -> used.retainAll(uses.keySet()));
      Set<String> used = new HashSet<>(uses.values().stream().flatMap(Set::stream).toList());
      peeled =
          uses.entrySet().removeIf(it -> it.getValue().isEmpty() || !used.contains(it.getKey()));
    }
    assertThat(uses).isEmpty();
  }

  @Test
  void noPublicSignatureShowsAnInternalType() {
    Map<String, List<String>> shown = new TreeMap<>();
    for (CompilationUnitTree file : files) {
      if (!INTERNAL.matcher(pack(file)).matches()) {
        types(file).forEach(type -> shown.put(type.getSimpleName() + "", typesShownBy(type, file)));
      }
    }

    assertThat(shown.get("MayflyConfiguration")).contains("java.time.Duration");
    assertThat(shown)
        .allSatisfy(
            (type, names) -> assertThat(names).as(type).noneMatch(INTERNAL.asMatchPredicate()));
  }

  private static List<String> typesShownBy(ClassTree type, CompilationUnitTree file) {
    List<String> imports =
        file.getImports().stream().map(it -> it.getQualifiedIdentifier() + "").toList();
    return signatures(type, false)
        .flatMap(tree -> names(tree).stream())
        .map(name -> imports.stream().filter(it -> it.endsWith("." + name)).findAny().orElse(name))
        .toList();
  }

  /** Returns the parts of a declaration that code in another package can see. */
  private static Stream<? extends Tree> signatures(Tree member, boolean inInterface) {
    if (member instanceof ClassTree type && isVisible(type.getModifiers(), inInterface)) {
      boolean isInterface =
          type.getKind() == Tree.Kind.INTERFACE || type.getKind() == Tree.Kind.ANNOTATION_TYPE;
      // The parser presents a record's components as its fields.
      Stream<Tree> components =
          type.getMembers().stream()
              .filter(
                  it ->
                      type.getKind() == Tree.Kind.RECORD
                          && it instanceof VariableTree field
                          && !field.getModifiers().getFlags().contains(Modifier.STATIC))
              .map(Tree.class::cast);
      return Stream.of(
              Stream.ofNullable(type.getExtendsClause()),
              type.getImplementsClause().stream(),
              type.getTypeParameters().stream(),
              components,
              type.getMembers().stream().flatMap(it -> signatures(it, isInterface)))
          .flatMap(parts -> parts);
    }
    if (member instanceof MethodTree method && isVisible(method.getModifiers(), inInterface)) {
      return Stream.of(method);
    }
    return member instanceof VariableTree field && isVisible(field.getModifiers(), inInterface)
        ? Stream.of(field.getType())
        : Stream.empty();
  }

  private static boolean isVisible(ModifiersTree modifiers, boolean inInterface) {
    Set<Modifier> flags = modifiers.getFlags();
    return inInterface
        ? !flags.contains(Modifier.PRIVATE)
        : flags.contains(Modifier.PUBLIC) || flags.contains(Modifier.PROTECTED);
  }

  /** Returns the plain and dotted names in a tree. Of a lone method, it leaves out the body. */
  private static List<String> names(Tree tree) {
    List<String> names = new ArrayList<>();
    new TreeScanner<Void, Void>() {
      @Override
      public Void visitIdentifier(IdentifierTree name, Void unused) {
        names.add(name.toString());
        return null;
      }

      @Override
      public Void visitMemberSelect(MemberSelectTree name, Void unused) {
        names.add(name.toString());
        return super.visitMemberSelect(name, null);
      }

      @Override
      public Void visitBlock(BlockTree block, Void unused) {
        return tree instanceof MethodTree ? null : super.visitBlock(block, null);
      }
    }.scan(tree, null);
    return names;
  }

  private static Stream<ClassTree> types(CompilationUnitTree file) {
    return file.getTypeDecls().stream()
        .filter(ClassTree.class::isInstance)
        .map(ClassTree.class::cast);
  }

  private static String pack(CompilationUnitTree file) {
    return file.getPackageName().toString();
  }
}
