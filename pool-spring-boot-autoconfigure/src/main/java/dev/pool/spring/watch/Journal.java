package dev.pool.spring.watch;

import dev.pool.core.diagnosis.Finding;
import dev.pool.core.diagnosis.Finding.Kind;
import dev.pool.core.settings.SettingText;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** One pool's incidents. Only the watcher's thread writes; readers see the two published lists. */
final class Journal {
    /** Of each kind, so that a pool that loses tasks all day cannot push out last night's deadlock. */
    static final int KEPT = 5;

    /** Rounds without a finding until it has cleared, so that a pool on the edge does not fill the log. */
    static final int QUIET_ROUNDS = 3;

    private static final Log LOG = LogFactory.getLog(PoolWatcher.class);

    private record Open(Incident incident, int quietRounds) {}

    private final String subject;
    private final Map<Kind, Open> open = new EnumMap<>(Kind.class);
    private final Map<Kind, Deque<Incident>> closed = new EnumMap<>(Kind.class);

    volatile List<Finding> findings = List.of();
    volatile List<Incident> history = List.of();

    Journal(String pool) {
        this.subject = "Pool " + SettingText.quote(pool);
    }

    /** Takes the findings of one round. */
    void update(List<Finding> found, Instant now) {
        if (found.isEmpty() && open.isEmpty()) {
            return;
        }
        open.replaceAll((kind, was) -> new Open(was.incident(), was.quietRounds() + 1));
        for (Finding finding : found) {
            Open was = open.get(finding.kind());
            if (was == null) {
                String bottleneck = finding.bottleneck() == null ? "" : " " + finding.bottleneck();
                LOG.warn(subject + " has " + finding.kind() + ". " + finding.message() + bottleneck + " "
                        + finding.fix());
            }
            Instant started = was == null ? now : was.incident().started();
            open.put(finding.kind(), new Open(new Incident(finding, started, null), 0));
        }
        for (Open was : List.copyOf(open.values())) {
            if (was.quietRounds() >= quietRoundsFor(was.incident().finding().kind())) {
                close(was.incident(), now);
            }
        }
        publish();
    }

    /** A deadlock does not flicker, and health should recover with the pool. */
    private static int quietRoundsFor(Kind kind) {
        return kind == Kind.SELF_DEADLOCK ? 1 : QUIET_ROUNDS;
    }

    private void close(Incident incident, Instant now) {
        Kind kind = incident.finding().kind();
        open.remove(kind);
        Deque<Incident> past = closed.computeIfAbsent(kind, first -> new ArrayDeque<>());
        if (past.size() == KEPT) {
            past.removeFirst();
        }
        past.addLast(new Incident(incident.finding(), incident.started(), now));
        long seconds = Duration.between(incident.started(), now).toSeconds();
        LOG.info(subject + " is clear of " + kind + " after " + seconds + " s.");
    }

    private void publish() {
        List<Incident> current = open.values().stream().map(Open::incident).toList();
        history = Stream.concat(current.stream(), closed.values().stream().flatMap(Deque::stream))
                .sorted(Comparator.comparing(Incident::started).reversed())
                .toList();
        findings = current.stream().map(Incident::finding).toList();
    }
}
