package dev.rollstream.orchestrator.wire;

import static dev.rollstream.orchestrator.wire.AvroMapper.TO_AVRO;
import static dev.rollstream.orchestrator.wire.CoreMapper.TO_CORE;

import dev.rollstream.core.fleet.view.FleetSpec;
import dev.rollstream.core.fleet.view.LeaderSurvey;
import dev.rollstream.core.fleet.view.NodeHealth;
import dev.rollstream.core.fleet.view.Pod;
import dev.rollstream.core.fleet.view.PrePullSurvey;
import dev.rollstream.core.fleet.view.Server;
import dev.rollstream.core.fleet.view.ServerSet;
import dev.rollstream.core.fleet.view.Signal;
import dev.rollstream.core.ledger.Digest;
import dev.rollstream.core.ledger.ObjectReport;
import dev.rollstream.core.node.asg.ScalingGroup;
import dev.rollstream.core.node.run.NodeSpec;
import dev.rollstream.core.node.selector.Selection;
import dev.rollstream.core.rollout.Fact;
import dev.rollstream.core.rollout.FactKind;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.GroupState;
import dev.rollstream.schemas.avro.KnownObject;
import dev.rollstream.schemas.avro.NodeRolloutState;
import dev.rollstream.schemas.avro.NodeState;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.ObjectVersion;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.PodState;
import dev.rollstream.schemas.avro.SelectionState;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.schemas.avro.SetState;
import dev.rollstream.schemas.avro.SignalState;
import dev.rollstream.schemas.avro.SnapshotRef;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Objects and observations. What does not make sense is refused with an {@link IllegalArgumentException}. */
public final class Facts {
    private Facts() {}

    public static ObjectReport report(Observation observation) {
        FactKind kind = kind(observation.getKind());
        long at = observation.getAt().toEpochMilli();
        ObjectVersion object = observation.getObject();
        SnapshotRef snapshot = observation.getSnapshot();
        if (object == null && snapshot == null) {
            throw new IllegalArgumentException("the observation has no object, snapshot or heartbeat");
        }
        return new ObjectReport(
                at,
                kind,
                object == null ? null : item(kind, object, at),
                snapshot == null
                        ? null
                        : new ObjectReport.Snapshot(
                                snapshot.getVersion(),
                                snapshot.getListedAt().toEpochMilli(),
                                snapshot.getCount(),
                                object != null || snapshot.getDigest() == null
                                        ? null
                                        : new Digest(snapshot.getCount(), snapshot.getDigest())));
    }

    public static FactKind kind(ObjectKind kind) {
        if (kind == ObjectKind.UNKNOWN) {
            throw new IllegalArgumentException("the kind of object is one that this version does not know");
        }
        return FactKind.valueOf(kind.name());
    }

    public static ObjectKind toAvro(FactKind kind) {
        return ObjectKind.valueOf(kind.name());
    }

    public static @Nullable Fact fromAvro(@Nullable KnownObject object) {
        return object == null
                ? null
                : fact(object.getUid(), object.getName(), object.getState(), object.getSince(), object.getMatchOver());
    }

    public static ScalingGroup group(GroupState state) {
        return TO_CORE.group(state);
    }

    public static @Nullable KnownObject toAvroOrNull(@Nullable Fact fact) {
        return fact == null ? null : toAvro(fact);
    }

    public static KnownObject toAvro(Fact fact) {
        ObjectState state = new ObjectState();
        if (fact instanceof Server server) {
            state.setServer(TO_AVRO.server(server));
            return new KnownObject("", "", state, server.since(), server.matchOver());
        } else if (fact instanceof ServerSet set) {
            state.setSet(TO_AVRO.set(set));
            return new KnownObject(set.uid(), set.name(), state, 0L, false);
        } else if (fact instanceof FleetSpec spec) {
            state.setFleetRollout(TO_AVRO.spec(spec));
            return new KnownObject(spec.uid(), "", state, 0L, false);
        } else if (fact instanceof NodeSpec spec) {
            state.setNodeRollout(TO_AVRO.spec(spec));
            return new KnownObject(spec.uid(), "", state, 0L, false);
        } else if (fact instanceof ScalingGroup group) {
            state.setGroup(TO_AVRO.group(group));
        } else if (fact instanceof Selection selection) {
            state.setSelection(TO_AVRO.selection(selection));
        } else if (fact instanceof Signal signal) {
            state.setSignal(TO_AVRO.signal(signal));
        } else if (fact instanceof PrePullSurvey survey) {
            state.setPrePull(TO_AVRO.survey(survey));
        } else if (fact instanceof LeaderSurvey survey) {
            state.setLeaders(TO_AVRO.leaders(survey));
        } else if (fact instanceof Pod pod) {
            state.setPod(TO_AVRO.pod(pod));
        } else {
            state.setNode(new NodeState(((NodeHealth) fact).ready()));
        }
        return new KnownObject("", "", state, 0L, false);
    }

    private static ObjectReport.Item item(FactKind kind, ObjectVersion object, long at) {
        ObjectState state = object.getState();
        Fact fact = state == null ? null : fact(object.getUid(), object.getName(), state, at, false);
        if (object.getUid().isEmpty() || (fact != null && fact.kind() != kind)) {
            throw new IllegalArgumentException("the object is not a " + kind + " with a uid");
        }
        return new ObjectReport.Item(object.getUid(), object.getName(), object.getVersion(), fact);
    }

    private static Fact fact(String uid, String name, ObjectState state, long since, boolean matchOver) {
        ServerState server = state.getServer();
        PodState pod = state.getPod();
        SetState set = state.getSet();
        FleetRolloutState rollout = state.getFleetRollout();
        NodeState node = state.getNode();
        NodeRolloutState nodeRollout = state.getNodeRollout();
        GroupState group = state.getGroup();
        SelectionState selection = state.getSelection();
        SignalState signal = state.getSignal();
        if (server != null) {
            return TO_CORE.server(server, since, matchOver);
        } else if (pod != null) {
            return TO_CORE.pod(pod);
        } else if (set != null) {
            return TO_CORE.set(set, uid, name);
        } else if (rollout != null) {
            return TO_CORE.spec(rollout, uid);
        } else if (node != null) {
            return new NodeHealth(node.getReady());
        } else if (nodeRollout != null) {
            return TO_CORE.spec(nodeRollout, uid);
        } else if (group != null) {
            return TO_CORE.group(group);
        } else if (selection != null) {
            return TO_CORE.selection(selection);
        } else if (signal != null) {
            return TO_CORE.signal(signal);
        } else if (state.getPrePull() != null) {
            return Objects.requireNonNull(TO_CORE.survey(state.getPrePull()));
        } else if (state.getLeaders() != null) {
            return Objects.requireNonNull(TO_CORE.leaders(state.getLeaders()));
        }
        throw new IllegalArgumentException("the object's state is of a kind that this version does not know");
    }
}
