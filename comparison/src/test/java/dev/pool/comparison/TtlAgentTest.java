package dev.pool.comparison;

import com.alibaba.ttl.TransmittableThreadLocal;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;

/** Needs the profile {@code ttl-agent}. */
@Tag("ttl-agent")
class TtlAgentTest extends AgentContract {
    private final AtomicInteger tenants = new AtomicInteger();
    private final TransmittableThreadLocal<String> tenant = new TransmittableThreadLocal<>();

    @Override
    AutoCloseable enter() {
        contextOfRequest();
        return tenant::remove;
    }

    @Override
    String current() {
        return Objects.requireNonNullElse(tenant.get(), NONE);
    }

    @Override
    String contextOfRequest() {
        tenant.set("tenant " + tenants.incrementAndGet());
        return current();
    }
}
