package dev.rollstream.actuator.node;

import dev.rollstream.actuator.fleet.Write;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** One group, by AWS's documented rules. It records each write that it is sent. */
final class FakeCloud implements Cloud {
    final Map<String, Instance> instances = new TreeMap<>();
    final Set<String> terminated = new HashSet<>();
    final Faults faults;
    boolean exists = true;
    boolean suspended;
    int desired = 3;
    int maximum = 10;
    String managedBy;

    FakeCloud(Faults faults) {
        this.faults = faults;
    }

    void put(String id, String lifecycle, String claimedBy) {
        instances.put(id, new Instance(id, lifecycle, 1, false, claimedBy, null));
    }

    void move(String id, String lifecycle) {
        instances.compute(
                id, (key, it) -> new Instance(id, lifecycle, it.weight(), it.dead(), it.claimedBy(), it.suspendedBy()));
    }

    void kill(String id) {
        instances.compute(
                id, (key, it) -> new Instance(id, it.lifecycle(), it.weight(), true, it.claimedBy(), it.suspendedBy()));
    }

    void setTag(String id, Tag tag, String owner) {
        instances.compute(
                id,
                (key, it) -> new Instance(
                        id,
                        it.lifecycle(),
                        it.weight(),
                        it.dead(),
                        tag == Tag.CLAIM ? owner : it.claimedBy(),
                        tag == Tag.SUSPENSION ? owner : it.suspendedBy()));
    }

    @Override
    public Optional<Group> readGroup(String name) {
        faults.read("readGroup");
        return Optional.of(new Group(name, desired, maximum, suspended, managedBy, List.copyOf(instances.values())))
                .filter(group -> exists);
    }

    @Override
    public boolean isTerminated(String instanceId) {
        return terminated.contains(instanceId);
    }

    @Override
    public Write<?> tag(List<String> ids, Tag tag, String owner) {
        return faults.write("tag", tag + " " + ids, () -> each(ids, id -> setTag(id, tag, owner)));
    }

    @Override
    public Write<?> untag(List<String> ids, Tag tag, String owner) {
        return faults.write("untag", tag + " " + ids, () -> each(ids, id -> setTag(id, tag, null)));
    }

    @Override
    public Write<?> enterStandby(String group, List<String> ids) {
        return faults.write(
                "enterStandby",
                ids,
                () -> allAre("InService", ids) ? each(ids, id -> move(id, "EnteringStandby")) : invalid());
    }

    @Override
    public Write<?> exitStandby(String group, List<String> ids) {
        return faults.write(
                "exitStandby",
                ids,
                () -> allAre("Standby", ids)
                        ? each(ids, id -> {
                            move(id, "Pending");
                            desired += instances.get(id).weight();
                        })
                        : invalid());
    }

    @Override
    public Write<?> suspendRebalance(String group) {
        return faults.write("suspend", group, () -> {
            suspended = true;
            return Write.done(group);
        });
    }

    @Override
    public Write<?> resumeRebalance(String group) {
        return faults.write("resume", group, () -> {
            suspended = false;
            return Write.done(group);
        });
    }

    @Override
    public Write<?> terminate(String id) {
        return faults.write(
                "terminate",
                id,
                () -> instances.containsKey(id) ? each(List.of(id), it -> move(it, "Terminating")) : invalid());
    }

    private boolean allAre(String lifecycle, List<String> ids) {
        return ids.size() <= 20
                && ids.stream()
                        .allMatch(id -> instances.containsKey(id)
                                && instances.get(id).lifecycle().equals(lifecycle));
    }

    private static Write<String> each(List<String> ids, Consumer<String> change) {
        ids.forEach(change);
        return Write.done("");
    }

    private static Write<String> invalid() {
        return Write.notDone(Write.Cause.REJECTED, "ValidationError");
    }
}
