package dev.pool.spring;

import static org.springframework.context.support.AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME;

import java.time.Duration;
import java.util.Map;
import org.springframework.beans.BeansException;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

/** Finds how long a context would wait for the running tasks of Spring's own executor. */
final class PhaseTimeout {
    static final String KEY = "spring.lifecycle.timeout-per-shutdown-phase";
    static final Duration DEFAULT = Duration.ofSeconds(30);

    private PhaseTimeout() {}

    /** The lifecycle processor has the last word, since an application may define its own. It has no getter. */
    static Duration of(ConfigurableApplicationContext context) {
        ConfigurableListableBeanFactory beans = context.getBeanFactory();
        if (beans.containsBeanDefinition(LIFECYCLE_PROCESSOR_BEAN_NAME)
                && beans.getSingleton(LIFECYCLE_PROCESSOR_BEAN_NAME) instanceof DefaultLifecycleProcessor processor) {
            try {
                DirectFieldAccessor fields = new DirectFieldAccessor(processor);
                if (fields.getPropertyValue("timeoutsForShutdownPhases") instanceof Map<?, ?> phases
                        && phases.get(ExecutorConfigurationSupport.DEFAULT_PHASE) instanceof Long millis) {
                    return Duration.ofMillis(millis);
                }
                if (fields.getPropertyValue("timeoutPerShutdownPhase") instanceof Long millis) {
                    return Duration.ofMillis(millis);
                }
            } catch (BeansException unreadable) {
                // As in a native image. Boot's own processor holds the key's value.
            }
        }
        return Binder.get(context.getEnvironment()).bind(KEY, Duration.class).orElse(DEFAULT);
    }
}
