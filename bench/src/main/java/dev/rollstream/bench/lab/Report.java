package dev.rollstream.bench.lab;

import java.util.Locale;

/** Tables go to standard output, as Markdown. Progress goes to standard error. */
public final class Report {
    private static final long START = System.nanoTime();

    private Report() {}

    public static void table(String title, String... columns) {
        System.out.printf("%n%s%n%n| %s |%n|%s%n", title, String.join(" | ", columns), "---|".repeat(columns.length));
    }

    public static void row(String... cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }

    public static void progress(String what) {
        System.err.printf("[%4.0f s] %s%n", secondsSince(START), what);
    }

    public static double secondsSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e9;
    }

    public static String whole(double value) {
        return String.format(Locale.ROOT, "%,.0f", value);
    }

    public static String whole(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    public static String tenths(double value) {
        return String.format(Locale.ROOT, "%,.1f", value);
    }

    public static String hundredths(double value) {
        return String.format(Locale.ROOT, "%.2f", value);
    }

    public static String ratio(double value, double baseline) {
        return hundredths(value / baseline);
    }
}
