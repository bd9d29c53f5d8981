package dev.pool.bench.contestant;

import dev.pool.bench.measure.Ids;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The class path of a fork. The build writes each to a file. */
public enum Stage {
    /** Pool and all the peers. */
    PLAIN,
    /** Spring Boot and the starter, with none of the peers. */
    STARTER,
    /** The same without Pool's jars. */
    STOCK;

    /** Where the build and the runs leave their files. */
    public static final Path TARGET = Path.of("benchmarks", "target");

    public String classPath() throws IOException {
        Path jars = TARGET.resolve(Ids.of(this) + ".classpath");
        return TARGET.resolve("classes") + File.pathSeparator + Files.readString(jars);
    }
}
