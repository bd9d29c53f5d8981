package dev.pool.spring.watch;

import java.time.Instant;

/**
 * Something that was done to an executor: its settings changed, or an operator interrupted a task.
 *
 * @param time when, to within a second
 * @param text what, such as {@code max-size 8 -> 16}
 */
public record Change(Instant time, String text) {}
