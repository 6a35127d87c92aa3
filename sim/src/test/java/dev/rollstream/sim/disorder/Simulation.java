package dev.rollstream.sim.disorder;

import static java.time.Duration.ofSeconds;

import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.ReleaseRules;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.sim.agones.Agones;
import dev.rollstream.sim.agones.SimSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One fleet, with the logic of the three services in a closed loop around the model of Agones: one thread, a virtual
 * clock and one seed. The {@link Referee} watches every run.
 */
final class Simulation {
    private final Surroundings world;
    private final Kafka kafka;
    private final Referee referee;
    private final NoticeReferee notices;
    private final IngestProcess ingest;
    private final Monitoring monitoring;
    private final OrchestratorProcess orchestrator;
    private final List<ActuatorProcess> actuators = new ArrayList<>();
    private int room = Integer.MAX_VALUE;
    private long editedAt;

    Simulation(long seed) {
        world = Surroundings.of(seed);
        kafka = new Kafka(world);
        var horizon = new Horizon(world);
        monitoring = new Monitoring(world, kafka);
        referee = new Referee(world, horizon, monitoring);
        notices = new NoticeReferee(world);
        orchestrator = new OrchestratorProcess(world, kafka, referee, horizon);
        ingest = new IngestProcess(world, kafka, horizon);
        ingest.attach(new FetchSurveys(world, ingest));
        actuators.add(new ActuatorProcess(world, kafka, referee));
        kafka.commands.read(
                order -> actuators.get(world.random().nextInt(actuators.size())).receive(order));
        agones().quirks().strand(server -> world.faults().strikes(Fault.SERVER_STRANDED));
    }

    Surroundings world() {
        return world;
    }

    Referee referee() {
        return referee;
    }

    Kafka kafka() {
        return kafka;
    }

    IngestProcess ingest() {
        return ingest;
    }

    OrchestratorProcess orchestrator() {
        return orchestrator;
    }

    Monitoring monitoring() {
        return monitoring;
    }

    Operator operator() {
        return new Operator(world.rollout(), world.trace());
    }

    Agones agones() {
        return world.cluster().agones();
    }

    Optional<RolloutState> published() {
        return Optional.ofNullable(kafka.states.get(SimRollout.KEY));
    }

    void setRoom(int pods) {
        room = pods;
        agones().setRoom(pods);
    }

    void apply(Manifest spec) {
        world.trace().note(() -> "apply: " + spec);
        editedAt = world.now();
        world.rollout().apply(spec);
    }

    void restore(SimRollout backup) {
        editedAt = world.now();
        world.rollout().restore(backup);
    }

    void addActuator() {
        var second = new ActuatorProcess(world, kafka, referee);
        second.competeWith(actuators.get(0));
        actuators.add(second);
    }

    void stopIngest(Duration time) {
        ingest.stopFor(time.toMillis());
    }

    void stopKafka(Duration time) {
        kafka.stopFor(time.toMillis());
        ingest.loseSession();
        orchestrator.stopFor(time.toMillis());
        world.at(kafka.upAt() - 1, this::checkLifeline);
    }

    /** As when the one process of {@code standalone} is killed, which leaves no lifeline either. */
    void stopEverything(Duration time) {
        actuators.forEach(actuator -> actuator.stopFor(time.toMillis()));
        stopKafka(time);
    }

    void forbidNamespace(Duration time) {
        ingest.forbidFor(time.toMillis());
        world.after(time.toMillis() - 1, this::checkLifeline);
    }

    void failDecisions(Duration time) {
        orchestrator.failDecisionsFor(time.toMillis());
        world.after(time.toMillis() - 1, this::checkLifeline);
    }

    /** Whether Kafka is down, the namespace is forbidden, or decisions fail. */
    boolean isInAnOutage() {
        return !kafka.isUp() || ingest.isForbidden() || orchestrator.failsDecisions();
    }

    boolean kafkaIsUp() {
        return kafka.isUp();
    }

    void loseKafka() {
        kafka.loseData();
        ingest.loseSession();
        orchestrator.loseData();
    }

    void pass(Duration time) {
        world.cluster().clock().runFor(time);
    }

    /** Runs until the rollout has got what it asked for, but for the end of old matches. */
    void converge(Duration limit) {
        reach(Goal::whatIsMissing, limit);
        expectNotices();
        expectNoFetchPodLeft();
    }

    /** A command that is repeated late can still create one, for as long as it has not expired. */
    void expectNoFetchPodLeft() {
        await(Violation.Invariant.NO_FETCH_POD_LEFT, referee.fetches()::whatIsLeft, Duration.ofMinutes(1));
    }

    void expectNotices() {
        await(Violation.Invariant.NOTICE_GIVEN, notices::whatIsWrong, Duration.ofMinutes(1));
    }

    /** As much of {@link #converge} as can be asked while players keep coming. */
    void replaceOldServers(Duration limit) {
        reach(Goal::whatIsOld, limit);
    }

    private void reach(Function<Goal, Optional<String>> lack, Duration limit) {
        Goal goal = new Goal(world, kafka, referee.truth(), room);
        await(Violation.Invariant.CONVERGES, () -> lack.apply(goal), limit);
    }

    void await(Violation.Invariant invariant, Supplier<Optional<String>> lack, Duration limit) {
        long deadline = world.now() + limit.toMillis();
        for (var missing = lack.get(); missing.isPresent(); missing = lack.get()) {
            if (world.now() >= deadline) {
                throw new Violation(invariant, "after " + limit.toSeconds() + " s, " + missing.get());
            }
            pass(ofSeconds(1));
        }
    }

    /** Pods with no node are waited for, and crashed matches prolong a probation or raise an alarm. All are journaled. */
    void sitOutWaits() {
        ReleaseRules rules = world.rollout().get().map(it -> it.spec().rules()).orElse(null);
        if (rules == null) {
            return;
        }
        if (referee.truth().placement().podsWait()) {
            pass(ofSeconds(rules.getNodeWaitSeconds() + 60L));
        }
        long deadline = world.now() + 1000L * rules.getProbationSeconds();
        while (world.now() <= deadline
                && operator().release().map(ReleaseStatus::getProbationEndsAt).isPresent()) {
            pass(ofSeconds(30));
        }
        if (published()
                .map(RolloutState::getFleet)
                .map(FleetStatus::getCrashing)
                .isPresent()) {
            pass(Duration.ofMinutes(15));
        }
    }

    void expectSilence(Duration time) {
        long outputs = referee.outputs();
        if (world.cluster().clock().runUntil(() -> referee.outputs() != outputs, time)) {
            throw new Violation(Violation.Invariant.FALLS_SILENT, "there was a command, state, write or journal entry");
        }
    }

    /** At the end of an outage, the spare servers exist or have been ordered. */
    private void checkLifeline() {
        long lately = world.now() - 2_000;
        SimRollout rollout = world.rollout().get().orElse(null);
        if (rollout == null
                || rollout.deleting()
                || !rollout.spec().usable()
                || rollout.status() == null
                || editedAt > lately
                || actuators.stream().noneMatch(ActuatorProcess::isTending)
                || world.sets().stream().allMatch(SimSet::closing)) {
            return;
        }
        Truth truth = referee.truth();
        int wanted = truth.limits(rollout.spec()).spare();
        int idle = truth.liveOrOrdered() - world.census().held();
        if (idle + truth.heldSince(lately) + truth.endedSince(lately) + truth.diedSince(lately, stay -> true)
                < wanted) {
            throw new Violation(Violation.Invariant.LIFELINE_HOLDS, idle + " idle servers are left of " + wanted);
        }
    }
}
