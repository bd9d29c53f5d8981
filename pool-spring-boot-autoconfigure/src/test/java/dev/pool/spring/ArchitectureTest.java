package dev.pool.spring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** By location, since ArchUnit would not know the newest Boot's test classes for tests. */
    private static final JavaClasses MAIN = new ClassFileImporter()
            .importUrl(Pools.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void nothingImportsTheAutoConfiguration() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.pool.spring.autoconfigure")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.pool.spring.autoconfigure")
                .check(MAIN);
    }

    @Test
    void packagesImportEachOtherInOneDirection() {
        slices().matching("dev.pool.(**)").should().beFreeOfCycles().check(MAIN);
    }
}
