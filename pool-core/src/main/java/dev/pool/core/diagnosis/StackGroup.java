package dev.pool.core.diagnosis;

import java.util.List;

/**
 * Workers that run tasks of one name and have equal stacks.
 *
 * @param task the tasks' name
 * @param count how many of the sampled workers have this stack
 * @param longestRunMillis how long the oldest of these tasks has run
 * @param thread the name of the thread that runs the oldest
 * @param frames the stack, innermost first, as in {@code com.example.Mail.send(Mail.java:42)}
 */
public record StackGroup(String task, int count, long longestRunMillis, String thread, List<String> frames) {}
