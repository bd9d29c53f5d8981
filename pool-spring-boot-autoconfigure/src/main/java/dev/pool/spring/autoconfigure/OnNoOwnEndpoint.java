package dev.pool.spring.autoconfigure;

import java.util.Objects;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.ConfigurationCondition;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Matches unless the application has an endpoint {@code pools} of its own, beside which Boot would refuse to start. */
final class OnNoOwnEndpoint extends SpringBootCondition implements ConfigurationCondition {
    /** By name, since the actuator may be absent. */
    private static final String ENDPOINT = "org.springframework.boot.actuate.endpoint.annotation.Endpoint";

    @Override
    public ConfigurationPhase getConfigurationPhase() {
        return ConfigurationPhase.REGISTER_BEAN;
    }

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        ConfigurableListableBeanFactory beans = Objects.requireNonNull(context.getBeanFactory());
        for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
            Class<?> type = beans.getType(name, false);
            if (type != null && !isLibrary(type) && isPoolsEndpoint(type)) {
                return ConditionOutcome.noMatch("the bean '" + name + "' is the endpoint 'pools'");
            }
        }
        return ConditionOutcome.match("the application has no endpoint 'pools' of its own");
    }

    private static boolean isLibrary(Class<?> type) {
        return type.getName().startsWith("org.springframework.")
                || type.getName().startsWith("dev.pool.spring.actuate.");
    }

    private static boolean isPoolsEndpoint(Class<?> type) {
        MergedAnnotation<?> endpoint =
                MergedAnnotations.from(type, SearchStrategy.TYPE_HIERARCHY).get(ENDPOINT);
        return endpoint.isPresent() && endpoint.getString("id").equals("pools");
    }
}
