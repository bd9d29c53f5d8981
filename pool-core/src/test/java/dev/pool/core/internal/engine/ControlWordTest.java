package dev.pool.core.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.stats.RunState;
import org.junit.jupiter.api.Test;

class ControlWordTest {
    @Test
    void keepsItsStateApartFromAFullCount() {
        int most = (1 << 29) - 1;

        assertThat(ControlWord.workers(most)).isEqualTo(most);
        assertThat(ControlWord.state(most)).isEqualTo(RunState.RUNNING);
    }
}
