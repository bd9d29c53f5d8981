package dev.pool.core.diagnosis;

import dev.pool.core.stats.ExecutorSnapshot;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What one look at one executor found.
 *
 * @param snapshot its figures
 * @param findings what is wrong, gravest first
 * @param ages for each of those, how long before the snapshot the fault began, as far as the examiner remembers
 */
public record Examination(ExecutorSnapshot snapshot, List<Finding> findings, Map<Finding.Kind, Duration> ages) {}
