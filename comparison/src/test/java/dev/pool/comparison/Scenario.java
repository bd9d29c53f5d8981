package dev.pool.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.io.DefaultResourceLoader;

/**
 * A Boot application with all of its auto-configuration, to be run once as it is and once with the starter added.
 *
 * <pre>
 * Scenario.of(Shop.class).with(MVC).properties("pool.core-size=2").bothGive("ok", app -> app.get("/order"));
 * </pre>
 */
final class Scenario {
    /** Uses an application and says what came of it. It may close the context. */
    interface Probe<T> {
        T run(App app) throws Exception;
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Boot {}

    private final List<Class<?>> sources = new ArrayList<>();
    private final EnumSet<Library> libraries = EnumSet.noneOf(Library.class);
    private final List<String> properties = new ArrayList<>(List.of(
            "spring.main.banner-mode=off",
            "spring.main.log-startup-info=false",
            "spring.main.register-shutdown-hook=false",
            "server.address=127.0.0.1",
            "server.port=0"));

    private Scenario() {}

    /** The classes are the application's configurations and beans. Nothing is scanned. */
    static Scenario of(Class<?>... classes) {
        Scenario scenario = new Scenario();
        Collections.addAll(scenario.sources, classes);
        scenario.sources.add(Boot.class);
        return scenario;
    }

    Scenario with(Library... more) {
        Collections.addAll(libraries, more);
        if (libraries.contains(Library.TRACING)) {
            libraries.add(Library.ACTUATOR);
        }
        return this;
    }

    /** Each is {@code key=value}. Both applications get them all. */
    Scenario properties(String... pairs) {
        Collections.addAll(properties, pairs);
        return this;
    }

    /** Turns Datadog's registry on, and has it post to the test's own HTTP server. */
    Scenario datadogAt(int loopbackPort) {
        return with(Library.ACTUATOR, Library.DATADOG)
                .properties(
                        "management.datadog.metrics.export.enabled=true",
                        "management.datadog.metrics.export.api-key=none",
                        "management.datadog.metrics.export.uri=http://127.0.0.1:" + loopbackPort);
    }

    /** Turns StatsD's registry on, and has it send to the test's own socket. */
    Scenario statsdAt(int loopbackPort) {
        return with(Library.ACTUATOR, Library.STATSD)
                .properties(
                        "management.statsd.metrics.export.enabled=true",
                        "management.statsd.metrics.export.host=127.0.0.1",
                        "management.statsd.metrics.export.port=" + loopbackPort);
    }

    /** Asserts what stock Boot gives, and that the starter does not change it. */
    <T> void bothGive(T expected, Probe<T> probe) throws Exception {
        assertThat(onStock(probe)).as("on stock Boot").isEqualTo(expected);
        assertThat(withStarter(probe)).as("with the starter").isEqualTo(expected);
    }

    <T> T onStock(Probe<T> probe) throws Exception {
        return run(libraries, probe);
    }

    <T> T withStarter(Probe<T> probe) throws Exception {
        EnumSet<Library> more = EnumSet.of(Library.STARTER, Library.ACTUATOR);
        more.addAll(libraries);
        return run(more, probe);
    }

    private <T> T run(EnumSet<Library> visible, Probe<T> probe) throws Exception {
        ClassLoader loader = ClassPath.with(visible);
        SpringApplication application = application(loader);
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try (ConfigurableApplicationContext context = application.run()) {
            return probe.run(new App(context, visible.contains(Library.STARTER)));
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private SpringApplication application(ClassLoader loader) {
        SpringApplication application =
                new SpringApplication(new DefaultResourceLoader(loader), sources.toArray(Class<?>[]::new));
        application.setWebApplicationType(
                libraries.contains(Library.MVC)
                        ? WebApplicationType.SERVLET
                        : libraries.contains(Library.WEBFLUX) ? WebApplicationType.REACTIVE : WebApplicationType.NONE);
        Map<String, Object> values = new LinkedHashMap<>();
        properties.stream().map(pair -> pair.split("=", 2)).forEach(pair -> values.put(pair[0], pair[1]));
        StandardEnvironment environment = new StandardEnvironment();
        environment.getPropertySources().addFirst(new MapPropertySource("scenario", values));
        application.setEnvironment(environment);
        return application;
    }
}
