package dev.pool.comparison;

import java.util.regex.Pattern;

/** The parts of this module's class path that an application sees only if its scenario names them. */
enum Library {
    /** Comes with the starter, and with each library that needs it. */
    ACTUATOR("/spring-boot-(actuator|health|micrometer-(metrics|observation))|/micrometer-(core|jakarta)"),
    /** Spring MVC on Tomcat, on a free loopback port. */
    MVC("/spring-webmvc|/tomcat-embed-(core|websocket)|/spring-boot-(webmvc|tomcat|servlet)"),
    /** WebFlux on Netty, on a free loopback port. Reactor itself is always there. */
    WEBFLUX("/spring-webflux|/reactor-netty|/spring-boot-(webflux|reactor-netty)"),
    SECURITY("/spring-security|/spring-boot-security"),
    /** H2 in memory, with transactions. */
    JDBC("/spring-(jdbc|tx)|/HikariCP|/h2/|/spring-boot-(jdbc|sql|transaction|persistence)"),
    ASPECTJ("/aspectjweaver"),
    /** Micrometer Tracing on Brave, with no exporter. */
    TRACING("/micrometer-tracing|/io/zipkin/|/spring-boot-micrometer-tracing"),
    /** Off unless {@link Scenario#datadogAt} points it at a mock. */
    DATADOG("/micrometer-registry-datadog"),
    /** Off unless {@link Scenario#statsdAt} points it at a mock. */
    STATSD("/micrometer-registry-statsd"),
    STARTER("/pool-(core|spring-boot-autoconfigure|spring-boot-starter)/(target|[0-9])");

    private final Pattern jars;

    Library(String jars) {
        this.jars = Pattern.compile(jars);
    }

    /** Whether the jar or directory at this location is part of the library. */
    boolean includes(String location) {
        return jars.matcher(location).find();
    }
}
