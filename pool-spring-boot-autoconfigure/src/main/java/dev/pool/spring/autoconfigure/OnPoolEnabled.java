package dev.pool.spring.autoconfigure;

import dev.pool.spring.properties.PoolProperties;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Boot's own property condition would take a mistyped {@code pool.enabled}, or {@code yes}, for false. */
final class OnPoolEnabled extends SpringBootCondition {
    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        boolean enabled = PoolProperties.isEnabled(context.getEnvironment());
        return new ConditionOutcome(enabled, "pool.enabled is " + enabled);
    }
}
