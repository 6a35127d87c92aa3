package dev.rollstream.sim.disorder;

import dev.rollstream.ingest.observation.Outgoing;
import dev.rollstream.orchestrator.wire.LeaderMessages;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Leader;
import dev.rollstream.schemas.avro.LeaderAnswer;
import dev.rollstream.schemas.avro.LeaderQuestion;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.ObjectVersion;
import dev.rollstream.schemas.avro.Observation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Several clusters, each a whole {@link Simulation} with an orchestrator of its own, as if no two rollouts shared a
 * partition. Their clocks run in step, and only questions and answers pass between them.
 *
 * <p>Each simulation calls itself "default", so names are translated on the way. Cluster 3 is "c3" to the others.
 */
final class Regions {
    static final Duration STEP = Duration.ofSeconds(1);

    private static final String OWN = SimRollout.KEY.cluster();

    final List<Simulation> all = new ArrayList<>();
    final WaveReferee referee;

    private final List<Runnable> underWay = new ArrayList<>();

    Regions(long seed, int count) {
        for (int index = 0; index < count; index++) {
            var cluster = new Simulation(seed * 100 + index);
            int from = index;
            cluster.orchestrator().sendEventsTo((key, event) -> underWay.add(() -> deliver(from, key, event)));
            all.add(cluster);
        }
        referee = new WaveReferee(all);
    }

    static Leader leader(int index, int soakSeconds) {
        return new Leader(name(index), SimRollout.KEY.namespace(), SimRollout.KEY.name(), soakSeconds);
    }

    static String name(int index) {
        return "c" + index;
    }

    Simulation get(int index) {
        return all.get(index);
    }

    long now() {
        return get(0).world().now();
    }

    void pass(int seconds) {
        for (int second = 0; second < seconds; second++) {
            for (int index = 0; index < all.size(); index++) {
                try {
                    get(index).pass(STEP);
                } catch (Violation violation) {
                    throw located(violation.invariant(), index, violation.getMessage());
                }
            }
            underWay.forEach(Runnable::run);
            underWay.clear();
        }
    }

    void await(Violation.Invariant invariant, int index, int seconds, Supplier<Optional<String>> lack) {
        for (int left = seconds; lack.get().isPresent(); left--) {
            if (left == 0) {
                throw located(
                        invariant,
                        index,
                        "after " + seconds + " s, " + lack.get().orElseThrow());
            }
            pass(1);
        }
    }

    void converge(int index, int seconds) {
        Simulation cluster = get(index);
        var goal = new Goal(cluster.world(), cluster.kafka(), cluster.referee().truth(), Integer.MAX_VALUE);
        await(Violation.Invariant.CONVERGES, index, seconds, goal::whatIsMissing);
    }

    private Violation located(Violation.Invariant invariant, int index, String detail) {
        return new Violation(
                invariant,
                "in " + name(index) + ": " + detail + "\n"
                        + get(index).world().trace().last(Seeds.TRACE_LINES));
    }

    /** The partition of a cluster that does not exist is the first one's. */
    private void deliver(int from, RolloutKey key, Observation event) {
        String addressee = key.cluster().equals(OWN) ? name(from) : key.cluster();
        int to = indexOf(addressee).orElse(0);
        UnaryOperator<String> translate = text -> {
            RolloutKey named = LeaderMessages.fleetKey(text);
            String cluster = named.cluster().equals(OWN) ? name(from) : named.cluster();
            return RolloutKey.fleet(cluster.equals(name(to)) ? OWN : cluster, named.namespace(), named.name())
                    .toString();
        };
        ObjectVersion sent = event.getObject();
        LeaderQuestion question = sent.getState().getLeaderQuestion();
        LeaderAnswer answer = sent.getState().getLeaderAnswer();
        var state = new ObjectState();
        if (question != null) {
            state.setLeaderQuestion(new LeaderQuestion(
                    translate.apply(question.getFollower()), question.getAskedAt(), question.getImages()));
        } else {
            state.setLeaderAnswer(new LeaderAnswer(
                    translate.apply(answer.getLeader()),
                    answer.getQuestion(),
                    answer.getState(),
                    answer.getDetail(),
                    answer.getSoakingSince(),
                    answer.getSeenUpTo(),
                    answer.getAwaits().stream().map(translate).toList()));
        }
        var object = new ObjectVersion(sent.getUid(), sent.getName(), sent.getVersion(), state);
        get(to).kafka()
                .events
                .get(ObjectKind.SIGNAL)
                .send(new Outgoing(
                        LeaderMessages.fleetKey(translate.apply(key.toString())),
                        new Observation(event.getAt(), event.getKind(), object, null, false, List.of(), false),
                        null));
    }

    private Optional<Integer> indexOf(String cluster) {
        return WaveReferee.indexOf(cluster, all.size());
    }
}
