package dev.pool.core;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.flatMapping;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.pool");

    /** From the top down. Each may use only those after it. */
    private static final List<String> LAYERS = List.of(
            "starter",
            "",
            "diagnosis",
            "internal.pool",
            "internal.sizing",
            "internal.schedule",
            "internal.task",
            "internal.context",
            "internal.log",
            "internal.engine",
            "internal.order",
            "internal.queue",
            "internal.timer",
            "internal.stats",
            "internal.support",
            "stats",
            "settings");

    /** The two public faces that any layer may use. */
    private static final Set<String> LEAVES = Set.of(TaskOptions.class.getName(), PoolListener.class.getName());

    /** Each top-level class, with the others that it or its nested classes use. */
    private static final Map<JavaClass, Set<JavaClass>> USES = CORE.stream()
            .filter(type -> !type.getSimpleName().endsWith("-info"))
            .collect(groupingBy(
                    ArchitectureTest::topLevel,
                    flatMapping(
                            type -> type.getDirectDependenciesFromSelf().stream()
                                    .map(dependency ->
                                            topLevel(dependency.getTargetClass().getBaseComponentType()))
                                    .filter(used -> used.getPackageName().startsWith("dev.pool")),
                            toSet())));

    private static JavaClass topLevel(JavaClass type) {
        return type.getEnclosingClass().map(ArchitectureTest::topLevel).orElse(type);
    }

    private static int layerOf(JavaClass type) {
        String name = type.getPackageName().replaceFirst("dev.pool.core.?", "");
        int layer = LAYERS.indexOf(name.startsWith("diagnosis") ? "diagnosis" : name);
        assertThat(layer).as("the layer of %s", type.getName()).isNotNegative();
        return layer;
    }

    @Test
    void eachPackageUsesOnlyThoseBelowIt() {
        USES.forEach((type, used) -> assertThat(used)
                .as("what %s uses", type.getName())
                .allMatch(other -> layerOf(other) >= layerOf(type)
                        || (LEAVES.contains(other.getName()) && layerOf(type) < LAYERS.indexOf("internal.engine"))));
    }

    @Test
    void theLeavesUseOnlyPublicValues() {
        USES.forEach((type, used) -> {
            if (LEAVES.contains(type.getName())) {
                assertThat(used).allMatch(other -> other.equals(type) || layerOf(other) >= LAYERS.indexOf("stats"));
            }
        });
    }

    @Test
    void diagnosisKnowsNoExecutorClass() {
        noClasses()
                .that()
                .resideInAPackage("..diagnosis..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.pool.core", "dev.pool.core.internal..")
                .check(CORE);
    }

    @Test
    void noPackageHasMoreThanTwentyClasses() {
        assertThat(USES.keySet().stream().collect(groupingBy(JavaClass::getPackageName, counting())))
                .allSatisfy((name, classes) -> assertThat(classes).as(name).isLessThanOrEqualTo(20));
    }

    @Test
    void noCycleHasMoreThanTenClasses() {
        Map<JavaClass, Set<JavaClass>> reach = USES.keySet().stream().collect(toMap(type -> type, this::reachedFrom));

        reach.forEach((type, reached) -> assertThat(
                        reached.stream().filter(other -> reach.get(other).contains(type)))
                .as("the cycle of %s", type.getName())
                .hasSizeLessThanOrEqualTo(10));
    }

    private Set<JavaClass> reachedFrom(JavaClass start) {
        Set<JavaClass> reached = new HashSet<>();
        for (Queue<JavaClass> next = new ArrayDeque<>(USES.get(start)); !next.isEmpty(); ) {
            JavaClass type = next.remove();
            if (reached.add(type)) {
                next.addAll(USES.get(type));
            }
        }
        return reached;
    }

    @Test
    void packagesImportEachOtherInOneDirection() {
        slices().matching("dev.pool.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(alwaysTrue(), belongToAnyOf(TaskOptions.class, PoolListener.class))
                .check(CORE);
    }

    @Test
    void usesOnlyTheJdksPublicApiAndSoNoUnsafe() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.pool.core..", "java..", "org.jspecify..")
                .check(CORE);
    }

    /** Before Java 24, a virtual thread that blocks inside a monitor pins its carrier. */
    @Test
    void noMethodIsSynchronized() {
        noMethods()
                .that()
                .areDeclaredInClassesThat()
                .resideOutsideOfPackage("..diagnosis..")
                .should()
                .haveModifier(JavaModifier.SYNCHRONIZED)
                .check(CORE);
    }
}
