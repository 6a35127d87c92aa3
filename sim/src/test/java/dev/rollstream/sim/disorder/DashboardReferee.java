package dev.rollstream.sim.disorder;

import dev.rollstream.dashboard.FedDashboard;
import dev.rollstream.sim.agones.SimServer;
import dev.rollstream.sim.agones.SimStage;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * Holds the dashboard's API against the model's own servers, second by second.
 *
 * <p>A count may be late by {@link #LAG_SECONDS}, so it lies between the servers that were in its stage all that while and
 * those that were in it at all. Where none changed, it is exact. An outage must be admitted, and a run with no fault has none.
 */
final class DashboardReferee {
    private static final String EXACT = "dashboard: counts that had to be exact";
    private static final String BOUNDED = "dashboard: counts within the servers that had lately changed";
    private static final String HATCHED = "dashboard: seconds of an outage that were hatched";
    private static final String DOUBTED = "dashboard: answers in an outage that were not Live";
    private static final String UNHATCHED = "dashboard: charts of a run with no fault";
    static final List<String> CHECKS = List.of(EXACT, BOUNDED, HATCHED, DOUBTED, UNHATCHED);

    /** A view is fresh for 15 s, a lost event goes unnoticed for 5 s, and a state follows within 5 s. */
    private static final int LAG_SECONDS = 25;

    private static final int ADMITTED_AFTER_SECONDS = 10;
    private static final int ANSWER_EVERY_SECONDS = 5;
    private static final int CHART_EVERY_SECONDS = 100;
    /** The end of a chart is left for the next, since an outage that has just begun cannot be known yet. */
    private static final int UNSETTLED_SECONDS = 40;

    private static final String ROLLOUT = "/api/rollouts/" + SimRollout.KEY;
    private static final List<SimStage> STAGES = List.of(SimStage.READY, SimStage.ALLOCATED);

    private record Bounds(int least, int most) {}

    private record Second(Instant at, Map<SimStage, Bounds> counts, int kafkaDownFor) {}

    private final Simulation simulation;
    private final Surroundings world;
    private final List<String> notes;
    private final FedDashboard dashboard;
    private final Deque<List<SimServer>> lately = new ArrayDeque<>();
    private final List<Second> uncharted = new ArrayList<>();
    private Instant doubtedAt = Instant.EPOCH;
    private int seconds;
    private int kafkaDownFor;

    private DashboardReferee(Simulation simulation, List<String> notes) {
        this.simulation = simulation;
        this.world = simulation.world();
        this.notes = notes;
        this.dashboard = new FedDashboard(world::instant);
    }

    /** Each check that it makes is added to the notes. */
    static void watch(Simulation simulation, List<String> notes) {
        var referee = new DashboardReferee(simulation, notes);
        simulation.orchestrator().readJournal(referee.dashboard::readJournal);
        simulation.kafka().pulses.read(pulse -> referee.dashboard.readPulse(SimRollout.KEY.cluster(), pulse));
        referee.look();
    }

    private void look() {
        world.after(1_000, this::look);
        lately.add(world.cluster().servers().list().stream()
                .filter(Forms::isWatched)
                .toList());
        if (lately.size() > LAG_SECONDS + 1) {
            lately.remove();
        }
        kafkaDownFor = simulation.kafkaIsUp() ? 0 : kafkaDownFor + 1;
        if (simulation.kafkaIsUp()) {
            dashboard.readStates(simulation.kafka().states);
        }
        var now = new Second(
                world.instant(), STAGES.stream().collect(Collectors.toMap(it -> it, this::bounds)), kafkaDownFor);
        uncharted.add(now);
        if (++seconds % ANSWER_EVERY_SECONDS == 0) {
            dashboard.get(ROLLOUT).ifPresent(answer -> checkAnswer(answer, now));
        }
        if (seconds % CHART_EVERY_SECONDS == 0) {
            List<Second> settled = uncharted.subList(0, uncharted.size() - UNSETTLED_SECONDS);
            dashboard
                    .get(ROLLOUT + "/chart?seconds=" + (uncharted.size() + 1))
                    .ifPresent(chart -> checkChart(chart, settled));
            settled.clear();
        }
    }

    /** A server that was written to between two looks may have passed through any stage. */
    private Bounds bounds(SimStage stage) {
        Map<String, List<SimServer>> looks = new HashMap<>();
        lately.forEach(servers -> servers.forEach(server ->
                looks.computeIfAbsent(server.uid(), uid -> new ArrayList<>()).add(server)));
        int least = 0;
        int most = 0;
        for (List<SimServer> seen : looks.values()) {
            boolean unchanged = seen.size() == lately.size()
                    && seen.get(0).version() == seen.get(seen.size() - 1).version();
            boolean inStage = seen.get(0).stage() == stage;
            least += unchanged && inStage ? 1 : 0;
            most += !unchanged || inStage ? 1 : 0;
        }
        return new Bounds(least, most);
    }

    private void checkAnswer(JsonNode answer, Second now) {
        JsonNode fleet = answer.at("/rollout/fleet");
        boolean live = answer.at("/view/problem").isNull()
                && answer.at("/view/unconfirmed").isEmpty()
                && answer.at("/rollout/fresh").asBoolean();
        doubtedAt = live ? doubtedAt : now.at();
        if (now.kafkaDownFor() > ADMITTED_AFTER_SECONDS) {
            expect(!live, DOUBTED, "it is Live without Kafka", now);
        } else if (live
                && !fleet.isNull()
                && !doubtedAt.plusSeconds(ANSWER_EVERY_SECONDS).isAfter(settledBy(now))) {
            compare(
                    "the answer",
                    now,
                    stage -> fleet.path(nameOf(stage) + "Replicas").asInt());
        }
    }

    private void checkChart(JsonNode chart, List<Second> settled) {
        if (world.faults().struck().keySet().stream().allMatch(Fault.PLAYER_RACED_A_WRITE::equals)) {
            expect(
                    chart.path("outages").isEmpty(),
                    UNHATCHED,
                    "it has the outages " + chart.path("outages"),
                    settled.get(0));
        }
        List<JsonNode> samples = chart.path("samples").valueStream().toList();
        int begun = 0;
        for (Second second : settled) {
            while (begun < samples.size() && !time(samples.get(begun), "at").isAfter(second.at())) {
                begun++;
            }
            if (begun == 0) {
                continue;
            }
            if (second.kafkaDownFor() > ADMITTED_AFTER_SECONDS) {
                expect(
                        hatches(chart, second.at(), second.at()),
                        HATCHED,
                        "the chart has counts from a time without Kafka",
                        second);
            } else if (!hatches(chart, settledBy(second), second.at())) {
                JsonNode revisions = samples.get(begun - 1).path("revisions");
                compare(
                        "the chart",
                        second,
                        stage -> revisions
                                .valueStream()
                                .mapToInt(one -> one.path(nameOf(stage)).asInt())
                                .sum());
            }
        }
    }

    private void compare(String what, Second second, ToIntFunction<SimStage> shown) {
        second.counts().forEach((stage, bounds) -> {
            int count = shown.applyAsInt(stage);
            expect(
                    bounds.least() <= count && count <= bounds.most(),
                    bounds.least() == bounds.most() ? EXACT : BOUNDED,
                    what + " has " + count + " " + stage + ", and the model " + bounds,
                    second);
        });
    }

    private void expect(boolean holds, String check, String otherwise, Second second) {
        notes.add(check);
        if (!holds) {
            long ago = (world.now() - second.at().toEpochMilli()) / 1_000;
            throw new Violation(Violation.Invariant.DASHBOARD_TRUE, ago + " s ago, " + otherwise);
        }
    }

    /** A heartbeat that overtakes a snapshot calls the view fresh while servers from before the outage are still counted. */
    private Instant settledBy(Second second) {
        boolean reordered = world.faults().struck().containsKey(Fault.EVENT_REORDERED);
        return second.at().minusMillis(reordered ? Faults.UNNOTICED_MILLIS + 2_000 : 0);
    }

    private static boolean hatches(JsonNode chart, Instant from, Instant until) {
        return chart.path("outages")
                .valueStream()
                .anyMatch(outage -> !time(outage, "from").isAfter(until)
                        && (outage.path("until").isNull()
                                || !time(outage, "until").isBefore(from)));
    }

    private static Instant time(JsonNode object, String field) {
        return Instant.parse(object.path(field).asString());
    }

    private static String nameOf(SimStage stage) {
        return stage == SimStage.READY ? "ready" : "allocated";
    }
}
