package dev.rollstream.sim.agones;

import java.util.function.Function;

/** Pulls images, runs the pods that are bound, and stops deleted ones after their grace period. */
final class Kubelets {
    private final World world;
    private final Function<String, Behaviour> behaviours;
    private final WorkQueue queue;

    Kubelets(World world, Quirks quirks, Function<String, Behaviour> behaviours) {
        this.world = world;
        this.behaviours = behaviours;
        queue = new WorkQueue(world.timeline(), () -> quirks.lag, this::run);
        world.pods().follow(change -> {
            SimPod before = change.before();
            SimPod pod = change.after();
            if (pod != null && pod.terminating() && (before == null || !before.terminating())) {
                world.timeline().after(quirks.gracePeriod, () -> world.pods().deleteNow(pod));
            } else if (pod != null && awaitsStart(pod)) {
                queue.add(pod.name());
            }
        });
    }

    void retryPulls() {
        world.pods().list().stream().filter(Kubelets::awaitsStart).forEach(pod -> queue.add(pod.name()));
    }

    private static boolean awaitsStart(SimPod pod) {
        return pod.placed() && !pod.terminating() && pod.status() != SimPod.Status.RUNNING;
    }

    private void run(String name) {
        SimPod pod = world.pods().get(name);
        if (pod == null || !awaitsStart(pod)) {
            return;
        }
        var status = behaviours.apply(pod.template().image()).pulls()
                ? SimPod.Status.RUNNING
                : SimPod.Status.IMAGE_PULL_BACK_OFF;
        if (status != pod.status()) {
            world.pods().replace(pod.withStatus(status));
        }
    }
}
