package dev.rollstream.bench.lab;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A JVM of its own, measured through Linux's /proc and jcmd. Closing it is kill -9. */
public final class Program implements AutoCloseable {
    private static final Pattern HISTOGRAM_TOTAL = Pattern.compile("Total\\s+\\d+\\s+(\\d+)");
    private static final Pattern PEAK_RESIDENT = Pattern.compile("VmHWM:\\s+(\\d+) kB");
    private static final Pattern PAUSE = Pattern.compile("Pause (?!Full \\(Heap Inspection).* ([\\d.]+)ms");
    private static final double MIB = 1 << 20;

    private final String name;
    private final Path log;
    private final Process process;

    Program(String name, Path log, Process process) {
        this.name = name;
        this.log = log;
        this.process = process;
    }

    static String jdkTool(String tool) {
        return Path.of(System.getProperty("java.home"), "bin", tool).toString();
    }

    public String name() {
        return name;
    }

    public void requireAlive() {
        Checks.require(process.isAlive(), name + " has ended: see " + log);
    }

    /** Waits for the text. False if it ends first. */
    boolean prints(String text) throws Exception {
        Checks.await(
                name + " to start",
                Duration.ofMillis(100),
                () -> !process.isAlive() || Files.readString(log).contains(text));
        return process.isAlive();
    }

    /** Its output, once it has ended well. */
    public String finish() throws IOException, InterruptedException {
        Checks.require(process.waitFor() == 0, name + " has failed: see " + log);
        return Files.readString(log);
    }

    /** Of all its threads, live or ended, but the JIT compiler's, whose work ends in a service that runs for days. */
    public double cpuSeconds() throws IOException {
        return process.info().totalCpuDuration().orElseThrow().toNanos() / 1e9 - cpuSecondsOfThreads("Compiler");
    }

    /** Of the live threads that have this in their names, of which Linux keeps 15 characters. */
    public double cpuSecondsOfThreads(String named) throws IOException {
        try (Stream<Path> threads = Files.list(proc("task"))) {
            return threads.mapToLong(thread -> cpuNanos(thread, named)).sum() / 1e9;
        }
    }

    /** After a full collection. What fills the heap is left beside the log. */
    public double liveHeapMib() throws IOException, InterruptedException {
        String histogram = jcmd("GC.class_histogram");
        Files.writeString(log.resolveSibling(name + ".heap"), histogram);
        return number(HISTOGRAM_TOTAL, histogram) / MIB;
    }

    /** Since its start, and without the collections that {@link #liveHeapMib} asks for. */
    public double longestPauseMillis() throws IOException {
        return PAUSE.matcher(Files.readString(log.resolveSibling(name + ".gc")))
                .results()
                .mapToDouble(pause -> Double.parseDouble(pause.group(1)))
                .max()
                .orElseThrow();
    }

    public double peakResidentMib() throws IOException {
        return number(PEAK_RESIDENT, Files.readString(proc("status"))) / 1024.0;
    }

    /** A JVM that is asked to end writes its flight recording. */
    public void stop() {
        process.destroy();
        awaitEnd();
    }

    public void awaitEnd() {
        process.onExit().join();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private static long cpuNanos(Path thread, String named) {
        try {
            String schedule = Files.readString(thread.resolve("schedstat"));
            return Files.readString(thread.resolve("comm")).contains(named)
                    ? Long.parseLong(schedule.substring(0, schedule.indexOf(' ')))
                    : 0;
        } catch (IOException itHasJustEnded) {
            return 0;
        }
    }

    private String jcmd(String command) throws IOException, InterruptedException {
        requireAlive();
        Process jcmd = new ProcessBuilder(jdkTool("jcmd"), Long.toString(process.pid()), command)
                .redirectErrorStream(true)
                .start();
        String output = new String(jcmd.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        Checks.require(jcmd.waitFor() == 0, "jcmd failed: " + output);
        return output;
    }

    private Path proc(String file) {
        return Path.of("/proc", Long.toString(process.pid()), file);
    }

    private long number(Pattern pattern, String text) {
        Matcher found = pattern.matcher(text);
        Checks.require(found.find(), "found no " + pattern + " for " + name);
        return Long.parseLong(found.group(1));
    }
}
