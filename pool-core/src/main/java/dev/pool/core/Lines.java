package dev.pool.core;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The line of turns of each key in use. A key with no turn has no line. The queue's lock guards it. */
final class Lines {
    /** Equal to the line of an equal key, and so its own key in the table. */
    static final class Line {
        private final int hash;

        /** Null once the line closes, so that it is then found by identity alone, even if the key has changed. */
        private @Nullable Object key;

        private @Nullable Turn last;

        private Line(Task task) {
            this.key = task.options.key;
            this.hash = task.keyHash;
        }

        /** Keys that cannot be compared share a line, which keeps the order of both. */
        @Override
        public boolean equals(@Nullable Object other) {
            try {
                return key != null && other instanceof Line that && Objects.equals(key, that.key);
            } catch (Throwable incomparable) {
                return true;
            }
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    /** A hash table never shrinks, so one that grew past this many keys is replaced when it empties. */
    private static final int KEPT_TABLE = 1024;

    private Map<Line, Line> table = new HashMap<>();
    private boolean grown;

    boolean isFree(Task task) {
        return !table.containsKey(new Line(task));
    }

    /** Puts the task at the end of its key's line. */
    Turn join(Task task) {
        Line fresh = new Line(task);
        Line line = Objects.requireNonNullElse(table.putIfAbsent(fresh, fresh), fresh);
        if (table.size() > KEPT_TABLE) {
            grown = true;
        }
        Turn turn = new Turn(task, line);
        turn.ahead = line.last;
        if (line.last != null) {
            line.last.behind = turn;
        }
        line.last = turn;
        return turn;
    }

    /** Takes a turn out of its line, from any place. */
    void leave(Turn turn) {
        Turn ahead = turn.ahead;
        Turn behind = turn.behind;
        if (ahead != null) {
            ahead.behind = behind;
        }
        if (behind != null) {
            behind.ahead = ahead;
        } else if (ahead != null) {
            turn.line.last = ahead;
        } else {
            close(turn.line);
        }
    }

    private void close(Line line) {
        line.key = null;
        table.remove(line);
        if (grown && table.isEmpty()) {
            table = new HashMap<>();
            grown = false;
        }
    }
}
