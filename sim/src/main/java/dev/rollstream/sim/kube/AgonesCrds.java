package dev.rollstream.sim.kube;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Minimal CRDs for GameServer and GameServerSet, for a real API server that has no Agones. */
public final class AgonesCrds {
    private static final List<String> FILES = List.of("gameservers.yaml", "gameserversets.yaml");

    private AgonesCrds() {}

    /** Returns once they are served. It never replaces one that exists. */
    public static void install(KubernetesClient client) {
        for (String file : FILES) {
            var crd = client.apiextensions()
                    .v1()
                    .customResourceDefinitions()
                    .load(requireNonNull(AgonesCrds.class.getResource(file)));
            if (crd.get() == null) {
                crd.create();
            }
            crd.waitUntilCondition(AgonesCrds::established, 1, TimeUnit.MINUTES);
        }
    }

    private static boolean established(@Nullable CustomResourceDefinition crd) {
        return crd != null
                && crd.getStatus() != null
                && crd.getStatus().getConditions() != null
                && crd.getStatus().getConditions().stream()
                        .anyMatch(condition ->
                                "Established".equals(condition.getType()) && "True".equals(condition.getStatus()));
    }
}
