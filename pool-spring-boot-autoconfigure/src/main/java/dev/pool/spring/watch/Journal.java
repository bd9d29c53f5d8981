package dev.pool.spring.watch;

import dev.pool.core.diagnosis.Examination;
import dev.pool.core.diagnosis.Finding;
import dev.pool.core.diagnosis.Finding.Kind;
import dev.pool.core.settings.SettingText;
import dev.pool.spring.watch.series.Series;
import dev.pool.spring.watch.series.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** One pool's incidents. Only the watcher's thread writes; readers see the two published lists. */
final class Journal {
    /** Of each kind, so that a pool that loses tasks all day cannot push out last night's deadlock. */
    static final int KEPT = 5;

    /** Rounds without a finding until it has cleared, so that a pool on the edge does not fill the log. */
    private static final int QUIET_ROUNDS = 3;

    private static final Log LOG = LogFactory.getLog(PoolWatcher.class);

    private final String subject;
    private final Series series;
    private final Map<Kind, OpenIncident> open = new EnumMap<>(Kind.class);
    private final Map<Kind, Deque<Incident>> closed = new EnumMap<>(Kind.class);

    volatile List<Finding> findings = List.of();
    volatile List<Incident> history = List.of();

    Journal(String pool, Series series) {
        this.subject = "Pool " + SettingText.quote(pool);
        this.series = series;
    }

    /** Takes the findings of a round that the series already has. */
    void update(Examination examined, Round round) {
        if (examined.findings().isEmpty() && open.isEmpty()) {
            return;
        }
        Map<Kind, Finding> found = new EnumMap<>(Kind.class);
        examined.findings().forEach(finding -> found.put(finding.kind(), finding));
        for (Kind kind : Kind.values()) {
            Finding finding = found.get(kind);
            OpenIncident incident = open.get(kind);
            if (incident != null) {
                incident.update(round, finding);
                if (incident.quietRounds() >= quietRoundsFor(kind)) {
                    open.remove(kind);
                    keep(incident.close());
                }
            } else if (finding != null) {
                open.put(kind, begin(finding, examined.ages().getOrDefault(kind, Duration.ZERO), round));
            }
        }
        publish();
    }

    /** A deadlock does not flicker, and health should recover with the pool. */
    private static int quietRoundsFor(Kind kind) {
        return kind == Kind.SELF_DEADLOCK ? 1 : QUIET_ROUNDS;
    }

    private OpenIncident begin(Finding finding, Duration age, Round round) {
        LOG.warn(subject + " has " + finding.kind() + ". " + finding.message() + " " + finding.fix());
        Instant started = round.time().minus(age);
        Incident before = past(finding.kind()).peekLast();
        if (before != null && started.isBefore(Objects.requireNonNull(before.cleared()))) {
            started = before.cleared();
        }
        Step whole = age.isZero() ? round.step() : series.since(started);
        return new OpenIncident(finding, round, started, whole);
    }

    private Deque<Incident> past(Kind kind) {
        return closed.computeIfAbsent(kind, first -> new ArrayDeque<>());
    }

    private void keep(Incident incident) {
        Kind kind = incident.finding().kind();
        if (past(kind).size() == KEPT) {
            past(kind).removeFirst();
        }
        past(kind).addLast(incident);
        long seconds = Math.round(
                Duration.between(incident.started(), incident.cleared()).toMillis() / 1e3);
        LOG.info(subject + " is clear of " + kind + " after " + seconds + " s. " + incident.summary());
    }

    private void publish() {
        List<Incident> current = open.values().stream().map(OpenIncident::soFar).toList();
        history = Stream.concat(current.stream(), closed.values().stream().flatMap(Deque::stream))
                .sorted(Comparator.comparing(Incident::started).reversed())
                .toList();
        findings = current.stream().map(Incident::finding).toList();
    }
}
