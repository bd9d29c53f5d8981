package dev.pool.spring.apps;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplicationAotProcessor;

/** Processes an application with no web server as Boot's build plugins do, and runs the generated code. */
class AheadOfTimeTest {
    @Test
    void poolsComeFromGeneratedCodeAndReadTheirValuesAtStartup(@TempDir Path folder) throws Exception {
        Path sources = folder.resolve("sources");
        Path classes = folder.resolve("classes");
        String app = AheadOfTimeApp.class.getName();
        try (ChildJvm build = new ChildJvm(
                folder,
                ChildJvm.CLASSPATH,
                SpringApplicationAotProcessor.class.getName(),
                app,
                sources.toString(),
                folder.resolve("resources").toString(),
                classes.toString(),
                "dev.pool",
                "app",
                "--pool.executors.mail.core-size=1")) {
            assertThat(build.awaitExit()).as(build.output()).isZero();
        }
        String classpath = String.join(
                File.pathSeparator,
                classes.toString(),
                folder.resolve("resources").toString(),
                ChildJvm.CLASSPATH);
        compile(sources, classes, classpath);

        String aot = "-Dspring.aot.enabled=true";
        try (ChildJvm run = new ChildJvm(folder, classpath, aot, app, "--pool.executors.mail.core-size=3");
                ChildJvm withNewPool = new ChildJvm(folder, classpath, aot, app, "--pool.executors.news.core-size=1")) {
            assertThat(run.awaitLine("plain: ")).isEqualTo("task-1 applicationTaskExecutor");
            assertThat(run.awaitLine("mail: ")).startsWith("mail-1 3 ").contains("Work.mail");
            assertThat(run.awaitExit()).isZero();
            assertThat(run.output()).contains("Starting AOT-processed");

            assertThat(withNewPool.awaitExit()).isNotZero();
            assertThat(withNewPool.output()).contains("'news', which did not exist when");
        }
    }

    private static void compile(Path sources, Path classes, String classpath) throws IOException {
        try (Stream<Path> files = Files.walk(sources)) {
            Stream<String> options = Stream.of("-proc:none", "-nowarn", "-cp", classpath, "-d", classes.toString());
            String[] arguments = Stream.concat(
                            options, files.filter(Files::isRegularFile).map(Path::toString))
                    .toArray(String[]::new);
            assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                    .isZero();
        }
    }
}
