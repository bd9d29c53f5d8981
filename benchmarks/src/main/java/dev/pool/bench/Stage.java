package dev.pool.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The class path of a fork. The build writes each to a file. */
enum Stage {
    /** Pool and all the peers. */
    PLAIN,
    /** Spring Boot and the starter, with none of the peers. */
    STARTER,
    /** The same without Pool's jars. */
    STOCK;

    String classPath() throws IOException {
        Path jars = Forks.TARGET.resolve(Ids.of(this) + ".classpath");
        return Forks.TARGET.resolve("classes") + File.pathSeparator + Files.readString(jars);
    }
}
