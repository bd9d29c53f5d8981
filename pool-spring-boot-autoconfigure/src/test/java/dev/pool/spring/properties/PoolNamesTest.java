package dev.pool.spring.properties;

import static dev.pool.spring.Apps.assertMistake;

import dev.pool.spring.Apps;
import org.junit.jupiter.api.Test;

/** In brackets, Boot lets a map's key hold any character. */
class PoolNamesTest {
    @Test
    void aNameThatWouldBreakALogLineIsRefused() {
        Apps.STARTER
                .withPropertyValues("pool.executors[mail\nERROR forged].core-size=1")
                .run(context -> assertMistake(context)
                        .contains("control character", "'mail\\u000aERROR forged'")
                        .doesNotContain("\n"));
    }

    @Test
    void adviceKeepsTheBracketsThatANameNeeds() {
        Apps.STARTER
                .withBean("eu.mail", String.class, () -> "taken")
                .withPropertyValues("pool.executors[eu.mail].core-size=1")
                .run(context -> assertMistake(context).contains("pool.executors[eu.mail].*"));
    }
}
