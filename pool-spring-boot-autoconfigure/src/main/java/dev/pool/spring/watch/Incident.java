package dev.pool.spring.watch;

import dev.pool.core.diagnosis.Finding;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A finding, from when it started to when it cleared.
 *
 * @param finding its latest evidence
 * @param started when it was first found
 * @param cleared when it was found to be over, or null while it holds
 */
public record Incident(
        Finding finding, Instant started, @Nullable Instant cleared) {}
