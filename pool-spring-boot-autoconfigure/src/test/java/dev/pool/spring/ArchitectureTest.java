package dev.pool.spring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** By location, since ArchUnit would not know the newest Boot's test classes for tests. */
    private static final JavaClasses MAIN = new ClassFileImporter()
            .importUrl(Pools.class.getProtectionDomain().getCodeSource().getLocation());

    /** Each may use only those after it. The root's classes are the beans that the packages before it work with. */
    private static final List<String> ORDER = Stream.of(
                    ".autoconfigure",
                    ".actuate",
                    ".metrics",
                    ".watch",
                    ".watch.series",
                    ".watch.executors",
                    ".async",
                    "",
                    ".scheduling",
                    ".context",
                    ".tuning",
                    ".properties")
            .map(name -> "dev.pool.spring" + name)
            .toList();

    @Test
    void eachPackageUsesOnlyThoseBelowIt() {
        assertThat(MAIN.stream().map(JavaClass::getPackageName).distinct()).isSubsetOf(ORDER);
        for (int i = 1; i < ORDER.size(); i++) {
            noClasses()
                    .that()
                    .resideInAPackage(ORDER.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(ORDER.subList(0, i).toArray(String[]::new))
                    .allowEmptyShould(true)
                    .check(MAIN);
        }
    }

    @Test
    void theRootPackageShowsOnlyTheApi() {
        assertThat(MAIN.stream()
                        .filter(type -> type.getPackageName().equals("dev.pool.spring") && type.isTopLevelClass())
                        .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                        .map(JavaClass::getSimpleName))
                .contains("PoolTaskExecutor")
                .isSubsetOf("PoolTaskExecutor", "PoolTaskScheduler", "PoolCustomizer", "Pools");
    }
}
