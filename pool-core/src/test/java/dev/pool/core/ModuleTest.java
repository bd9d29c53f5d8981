package dev.pool.core;

import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import org.junit.jupiter.api.Test;

class ModuleTest {
    private static final String MODULE = "dev.pool.core";

    private final ModuleFinder finder;

    ModuleTest() throws URISyntaxException {
        finder = ModuleFinder.of(Path.of(PoolExecutor.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI()));
    }

    @Test
    void exportsTheApiAloneAndTheRestOnlyToTheStarter() {
        ModuleDescriptor module = finder.find(MODULE).orElseThrow().descriptor();

        assertThat(module.exports())
                .filteredOn(export -> !export.isQualified())
                .extracting(ModuleDescriptor.Exports::source)
                .containsExactlyInAnyOrder(MODULE, MODULE + ".diagnosis", MODULE + ".settings", MODULE + ".stats");
        assertThat(module.exports())
                .flatExtracting(ModuleDescriptor.Exports::targets)
                .containsOnly("dev.pool.spring");
        assertThat(module.opens()).isEmpty();
    }

    @Test
    void aPoolRunsOnTheModulePath() throws ReflectiveOperationException {
        ModuleLayer boot = ModuleLayer.boot();
        ClassLoader loader = boot.defineModulesWithOneLoader(
                        boot.configuration().resolve(finder, ModuleFinder.of(), Set.of(MODULE)),
                        ClassLoader.getPlatformClassLoader())
                .findLoader(MODULE);
        Object builder = loader.loadClass(PoolExecutor.class.getName())
                .getMethod("builder", String.class)
                .invoke(null, "modular");

        ExecutorService pool =
                (ExecutorService) builder.getClass().getMethod("build").invoke(builder);

        assertThat(pool.getClass().getModule().getName()).isEqualTo(MODULE);
        assertThat(resultOf(pool.submit(() -> "ran"))).isEqualTo("ran");
        finish(pool);
    }
}
