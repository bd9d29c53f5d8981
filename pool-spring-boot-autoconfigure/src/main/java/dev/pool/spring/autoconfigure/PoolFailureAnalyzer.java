package dev.pool.spring.autoconfigure;

import dev.pool.spring.properties.PoolConfigurationException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Reports a mistake in the pools' configuration in place of a stack trace, and ahead of any analysis of its cause. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class PoolFailureAnalyzer extends AbstractFailureAnalyzer<PoolConfigurationException> {
    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, PoolConfigurationException cause) {
        return new FailureAnalysis(cause.problem(), cause.fix(), cause);
    }
}
