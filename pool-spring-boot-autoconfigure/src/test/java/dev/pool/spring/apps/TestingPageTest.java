package dev.pool.spring.apps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mockingDetails;

import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.Pools;
import dev.pool.spring.async.PoolTask;
import dev.pool.spring.autoconfigure.PoolAutoConfiguration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.stereotype.Service;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.bean.override.mockito.MockitoSpyBean;

/** Runs the examples of docs/testing.md in Spring's test framework. */
@SpringBootTest
@ContextConfiguration(classes = TestingPageTest.App.class)
@TestPropertySource(properties = {"pool.executors.mail.core-size=2", "spring.main.web-application-type=none"})
@DirtiesContext
class TestingPageTest {
    @EnableAsync
    @Import(Signups.class)
    @ImportAutoConfiguration(PoolAutoConfiguration.class)
    static class App {}

    @Service
    static class Signups {
        private final List<String> welcomed = new CopyOnWriteArrayList<>();

        @Async("mail")
        @PoolTask(key = "#user")
        public void welcome(String user) {
            welcomed.add(user);
        }

        public List<String> welcomed() {
            return welcomed;
        }
    }

    @Test
    void welcomesInTheBackground(@Autowired Signups signups, @Autowired Pools pools) {
        signups.welcome("ada");
        pools.awaitIdle(Duration.ofSeconds(10));
        assertThat(signups.welcomed()).contains("ada");
    }

    @Nested
    @SpringBootTest(properties = "pool.inline=true")
    class InlineTest {
        @Test
        void welcomesAtOnce(@Autowired Signups signups) {
            signups.welcome("ada");
            assertThat(signups.welcomed()).contains("ada");
        }
    }

    @Nested
    @Import(MailOnTheCaller.class)
    class Replaced {
        @Test
        void runsOnTheTestsExecutor(@Autowired Signups signups, @Autowired Pools pools) {
            signups.welcome("ada");
            assertThat(signups.welcomed()).contains("ada");
            assertThat(pools.find("mail")).isEmpty();
        }
    }

    @Nested
    class Spied {
        @MockitoSpyBean("mail")
        PoolTaskExecutor mail;

        @Test
        void seesTheCallAndStillRunsIt(@Autowired Signups signups, @Autowired Pools pools) {
            signups.welcome("ada");
            pools.awaitIdle(Duration.ofSeconds(10));
            assertThat(signups.welcomed()).contains("ada");
            assertThat(mockingDetails(mail).getInvocations())
                    .anyMatch(call -> call.getMethod().getName().matches("submit.*|execute"));
        }
    }

    @Nested
    class Mocked {
        @MockitoBean("mail")
        PoolTaskExecutor mail;

        @Test
        void runsNothing(@Autowired Signups signups, @Autowired Pools pools) {
            signups.welcome("ada");
            pools.awaitIdle(Duration.ofSeconds(10));
            assertThat(signups.welcomed()).isEmpty();
        }
    }

    @Test
    void eachExampleOfThePageIsHere() throws IOException {
        String here = squeezed(Files.readString(Path.of("src/test/java/dev/pool/spring/apps/TestingPageTest.java")));
        assertThat(Pattern.compile("(?s)```java\\R(.*?)```")
                        .matcher(Files.readString(Path.of("../docs/testing.md")))
                        .results())
                .hasSize(5)
                .allSatisfy(example -> assertThat(here).contains(squeezed(example.group(1))));
    }

    private static String squeezed(String code) {
        return code.replace("static class", "class").replaceAll("\\s+", " ").strip();
    }
}

@TestConfiguration
class MailOnTheCaller {
    @Bean
    Executor mail() {
        return new SyncTaskExecutor();
    }
}
