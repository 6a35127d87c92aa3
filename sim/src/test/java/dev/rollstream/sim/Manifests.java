package dev.rollstream.sim;

/** Objects for tests. */
public final class Manifests {
    private Manifests() {}

    public static String set(String name, String image, int replicas) {
        return """
                apiVersion: agones.dev/v1
                kind: GameServerSet
                metadata: {name: %s, labels: {agones.dev/fleet: game, rollstream.dev/rollout: game}}
                spec:
                  replicas: %d
                  allocationOverflow: {labels: {outdated: "true"}}
                  template:
                    metadata: {labels: {rollstream.dev/rollout: game, rollstream.dev/revision: r1}}
                    spec:
                      template:
                        metadata: {labels: {rollstream.dev/revision: r1}}
                        spec: {containers: [{name: game, image: "%s"}]}
                """.formatted(name, replicas, image);
    }

    public static String rollout(String name, int replicas) {
        return """
                apiVersion: rollstream.dev/v1
                kind: FleetRollout
                metadata: {name: %s}
                spec:
                  replicas: %d
                  template: {spec: {template: {spec: {containers: [{name: game, image: "game:v1"}]}}}}
                """.formatted(name, replicas);
    }
}
