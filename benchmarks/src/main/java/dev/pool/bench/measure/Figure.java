package dev.pool.bench.measure;

/**
 * Something that a workload reports.
 *
 * @param name unique within the workload
 */
public record Figure(String name, String unit, boolean higherIsBetter) {
    public static Figure rate(String name, String unit) {
        return new Figure(name, unit, true);
    }

    public static Figure cost(String name, String unit) {
        return new Figure(name, unit, false);
    }

    public String heading() {
        return name + " (" + unit + ")";
    }
}
