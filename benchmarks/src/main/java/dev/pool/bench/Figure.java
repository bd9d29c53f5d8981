package dev.pool.bench;

/**
 * Something that a workload reports.
 *
 * @param name unique within the workload
 */
record Figure(String name, String unit, boolean higherIsBetter) {
    static Figure rate(String name, String unit) {
        return new Figure(name, unit, true);
    }

    static Figure cost(String name, String unit) {
        return new Figure(name, unit, false);
    }

    String heading() {
        return name + " (" + unit + ")";
    }
}
