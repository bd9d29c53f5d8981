package dev.pool.spring;

import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.support.GenericApplicationContext;

/**
 * Serves a reactive application from Netty, as WebFlux does by default. Boot would pick Tomcat, which the tests also have,
 * and which now and then drops the connection when a reactive handler answers before the body is read.
 */
public final class Netty implements ApplicationContextInitializer<GenericApplicationContext> {
    private static final String FACTORY = SpringBootVersion.getVersion().startsWith("3.")
            ? "org.springframework.boot.web.embedded.netty.NettyReactiveWebServerFactory"
            : "org.springframework.boot.reactor.netty.NettyReactiveWebServerFactory";

    @Override
    public void initialize(GenericApplicationContext context) {
        if (context.getClass().getSimpleName().contains("Reactive")) {
            RootBeanDefinition factory = new RootBeanDefinition();
            factory.setBeanClassName(FACTORY);
            context.registerBeanDefinition("netty", factory);
        }
    }
}
