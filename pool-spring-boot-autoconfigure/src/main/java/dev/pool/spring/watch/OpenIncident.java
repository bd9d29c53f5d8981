package dev.pool.spring.watch;

import dev.pool.core.diagnosis.Finding;
import dev.pool.core.diagnosis.Finding.Kind;
import dev.pool.spring.watch.series.Figure;
import dev.pool.spring.watch.series.Step;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Follows one fault while its finding holds. A finding looks back, by up to half a minute, so the incident reaches only
 * to the last round that showed the fault itself. Rounds after that count if the fault shows again.
 */
final class OpenIncident {
    private final Instant started;
    private final LossTally losses = new LossTally();

    private Finding latest;
    private Finding worstFinding;
    private Step worst;

    /** From the start to the last round that showed the fault, and from there on. */
    private Step whole;

    private Step since = Step.NONE;
    private int quietRounds;

    /** {@code whole} runs from the start to the end of this round. */
    OpenIncident(Finding finding, Round round, Instant started, Step whole) {
        this.started = started;
        this.latest = finding;
        this.worstFinding = finding;
        this.worst = round.step();
        this.whole = new Step(round.time(), whole.figures());
        tally(round);
    }

    /** Takes a round, and its finding of this kind if it had one. */
    void update(Round round, @Nullable Finding found) {
        since = since.then(round.step());
        if (found == null) {
            quietRounds++;
            return;
        }
        quietRounds = 0;
        latest = found;
        if (showsFault(round)) {
            whole = whole.then(since);
            since = Step.NONE;
            tally(round);
            if (gravity(round.step()) >= gravity(worst)) {
                worst = round.step();
                worstFinding = found;
            }
        }
    }

    private void tally(Round round) {
        if (latest.kind() == Kind.LOSING_TASKS) {
            losses.add(round);
        }
    }

    /** A saturated pool that is catching up is no longer saturated, however long its queue. */
    private boolean showsFault(Round round) {
        boolean loses = round.step().get(Figure.LOST) > 0;
        return switch (latest.kind()) {
            case LOSING_TASKS -> loses;
            case SATURATED -> loses || round.now().queued() >= round.before().queued();
            default -> true;
        };
    }

    /** A task that hangs is at its worst at the end. */
    private long gravity(Step step) {
        return switch (latest.kind()) {
            case LOSING_TASKS -> step.get(Figure.LOST);
            case SATURATED, MAX_UNREACHABLE -> step.get(Figure.QUEUED);
            default -> 0;
        };
    }

    /** How many rounds in a row have gone without its finding. */
    int quietRounds() {
        return quietRounds;
    }

    Incident soFar() {
        return incident(latest, null);
    }

    Incident close() {
        return incident(
                new Finding(
                        worstFinding.kind(),
                        pastMessage(),
                        worstFinding.fix(),
                        worstFinding.lasting(),
                        worstFinding.stacks(),
                        worstFinding.bottleneck()),
                whole.end());
    }

    private String pastMessage() {
        long mostLost = worst.get(Figure.LOST);
        return switch (latest.kind()) {
            case LOSING_TASKS ->
                summary()
                        + (mostLost < whole.get(Figure.LOST)
                                ? " At its worst it lost " + mostLost + " in a second."
                                : "");
            case SATURATED, MAX_UNREACHABLE -> summary() + " At its worst: " + worstFinding.message();
            default -> "At its end: " + worstFinding.message();
        };
    }

    private Incident incident(Finding finding, @Nullable Instant cleared) {
        return new Incident(
                finding,
                started,
                cleared,
                summary(),
                new Incident.Totals(total(Figure.ARRIVED), total(Figure.FINISHED), total(Figure.LOST)),
                new Incident.Moment(worst.end(), worst.get(Figure.ACTIVE), worst.get(Figure.QUEUED)));
    }

    private @Nullable Long total(Figure figure) {
        return whole.figures().containsKey(figure) ? whole.get(figure) : null;
    }

    private String summary() {
        if (latest.kind() == Kind.LOSING_TASKS) {
            return losses.inWords();
        }
        String queue = "The queue peaked at " + whole.get(Figure.QUEUED) + ".";
        if (total(Figure.ARRIVED) == null) {
            return queue;
        }
        long lost = whole.get(Figure.LOST);
        return "Tasks in all: " + whole.get(Figure.ARRIVED) + " arrived, " + whole.get(Figure.FINISHED) + " finished"
                + (lost > 0 ? ", " + lost + " lost. " : ". ") + queue;
    }
}
