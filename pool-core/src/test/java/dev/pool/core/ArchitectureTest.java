package dev.pool.core;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.pool");

    @Test
    void settingsImportsNothingOfOurs() {
        classes()
                .that()
                .resideInAPackage("..settings")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("..settings", "java..", "org.jspecify..")
                .check(CORE);
    }

    @Test
    void diagnosisKnowsNoExecutorClass() {
        noClasses()
                .that()
                .resideInAPackage("..diagnosis..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.pool.core")
                .check(CORE);
    }

    @Test
    void packagesImportEachOtherInOneDirection() {
        slices().matching("dev.pool.(**)").should().beFreeOfCycles().check(CORE);
    }

    @Test
    void usesOnlyTheJdksPublicApiAndSoNoUnsafe() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.pool.core..", "java..", "org.jspecify..")
                .check(CORE);
    }

    @Test
    void theQueueKnowsNoPool() {
        noClasses()
                .that()
                .belongToAnyOf(TaskQueue.class, Slots.class, Chunk.class, Resident.class, Waiters.class)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(PoolExecutor.class, Engine.class, BuiltPool.class, Task.class, Worker.class)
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
