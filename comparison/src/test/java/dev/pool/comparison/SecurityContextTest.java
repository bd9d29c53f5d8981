package dev.pool.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.TaskDecorator;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.concurrent.DelegatingSecurityContextRunnable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;

@Timeout(60)
class SecurityContextTest {
    private final Scenario app = Ways.scenario().with(Library.SECURITY);

    @AfterEach
    void restoreTheDefaultMode() {
        SecurityContextHolder.clearContext();
        SecurityContextHolder.setStrategyName(SecurityContextHolder.MODE_THREADLOCAL);
    }

    /** Set after the pools are made, as a {@code @PostConstruct} method may. */
    private static void inherit() {
        SecurityContextHolder.setStrategyName(SecurityContextHolder.MODE_INHERITABLETHREADLOCAL);
    }

    private static void logIn(String name) {
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken(name, ""));
    }

    private static String user() {
        Authentication user = SecurityContextHolder.getContext().getAuthentication();
        return user == null ? "nobody" : user.getName();
    }

    @Test
    void byDefaultNoTaskHasAUser() throws Exception {
        logIn("ann");
        app.bothGive(List.of("nobody"), running -> Ways.read(running, SecurityContextTest::user));
    }

    static class Decorated {
        @Bean
        TaskDecorator security() {
            return DelegatingSecurityContextRunnable::new;
        }
    }

    @Test
    void theDocumentedDecoratorCarriesTheUser() throws Exception {
        logIn("ann");
        Scenario.of(Ways.Service.class, Ways.class, Decorated.class)
                .with(Library.SECURITY)
                .bothGive(List.of("ann"), running -> Ways.read(running, SecurityContextTest::user));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mdc", "all", "none"})
    void theInheritableModeGivesEachTaskItsOwnSubmittersUser(String context) throws Exception {
        Scenario.Probe<List<String>> probe = running -> {
            inherit();
            List<String> seen = new ArrayList<>();
            for (String name : List.of("ann", "bob")) {
                logIn(name);
                seen.addAll(Ways.read(running, SecurityContextTest::user));
                SecurityContextHolder.clearContext();
            }
            seen.addAll(Ways.read(running, SecurityContextTest::user));
            return seen;
        };
        app.properties("pool.context=" + context);
        assertThat(app.onStock(probe)).as("a stock thread keeps its first user").containsExactly("ann", "ann", "ann");
        assertThat(app.withStarter(probe)).containsExactly("ann", "bob", "nobody");
    }

    @Test
    void aWaitingTaskKeepsItsUserAndLeavesNoneBehind() throws Exception {
        List<String> seen = app.withStarter(running -> {
            inherit();
            Future<String> waiting;
            try (Hold busy = Hold.on(running.executor())) {
                running.executor().execute(() -> logIn("eve"));
                logIn("ann");
                waiting = running.executor().submit(SecurityContextTest::user);
                SecurityContextHolder.getContext().setAuthentication(null);
            }
            return List.of(
                    waiting.get(),
                    running.executor().submit(SecurityContextTest::user).get(),
                    user());
        });
        assertThat(seen).containsExactly("ann", "nobody", "nobody");
    }

    @Test
    void aTaskOnItsCallerLeavesTheCallersUser() throws Exception {
        app.properties("pool.queue-capacity=0", "pool.rejection-policy=caller-runs");
        String after = app.withStarter(running -> {
            inherit();
            logIn("ann");
            try (Hold busy = Hold.on(running.executor())) {
                running.executor().execute(() -> logIn("eve"));
            }
            return user();
        });
        assertThat(after).isEqualTo("ann");
    }
}
