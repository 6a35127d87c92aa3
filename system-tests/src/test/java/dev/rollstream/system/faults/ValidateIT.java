package dev.rollstream.system.faults;

import static dev.rollstream.system.faults.Accounts.rule;
import static dev.rollstream.system.faults.Program.WAIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.Invocation;
import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.kubernetes.GameServerSet;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real API server's dry runs and RBAC. A policy stands in for Agones' webhook, and answers with 403 as RBAC does. */
class ValidateIT {
    private static final String WORDS = "Could not find the container";
    private static final String POLICY = """
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingAdmissionPolicy
            metadata: {name: templates}
            spec:
              matchConstraints:
                resourceRules:
                  - {apiGroups: [agones.dev], apiVersions: [v1], resources: [fleets, gameserversets], operations: [CREATE]}
              validations:
                - {expression: "dyn(object).spec.template.spec.container == 'game'", reason: Forbidden, message: %s}
            ---
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingAdmissionPolicyBinding
            metadata: {name: templates}
            spec: {policyName: templates, validationActions: [Deny]}
            """.formatted(WORDS);
    private static final String GOOD = """
            apiVersion: rollstream.dev/v1
            kind: FleetRollout
            metadata: {name: game, labels: {team: a}}
            spec:
              replicas: 3
              template: {spec: {container: game, template: {spec: {containers: [{name: game, image: "game:2"}]}}}}
            """;
    private static final String BAD = GOOD.replace("container: game", "container: gmae");

    @TempDir
    Path directory;

    @Test
    void asksWithWhicheverRightThePipelineHasAndStoresNothing() throws Exception {
        try (var plane = new ControlPlane(directory, "validate-", "garbagecollector")) {
            plane.installRollstreamCrds();
            NativeFleet.installCrd(plane.client);
            plane.client.resourceList(POLICY).create();
            Path withSets = account(plane, "sets", rule("create", "agones.dev", "gameserversets"));
            Path withFleets = account(plane, "fleets", rule("create", "agones.dev", "fleets"));
            Path withNeither = account(plane, "neither", rule("get", "agones.dev", "fleets"));

            WAIT.untilAsserted(() -> assertRefused(validate(withSets, BAD), "by agones", "gameserversets", WORDS));
            assertRefused(validate(withFleets, BAD), "by agones", "fleets", WORDS);
            assertThat(validate(withFleets, GOOD).status()).isZero();
            Invocation unchecked = validate(withNeither, BAD);
            assertThat(unchecked.status()).isOne();
            assertThat(unchecked.err()).singleElement().asString().contains("create on gameserversets or fleets");

            String misspelt = GOOD.replace("replicas", "replica");
            assertRefused(validate(withSets, misspelt), "by kubernetes", "unknown field \"spec.replica\"");
            plane.client.resource(GOOD.replace("3", "1")).create();
            assertRefused(validate(withSets, misspelt), "by kubernetes", "unknown field \"spec.replica\"");
            assertRefused(validate(withSets, GOOD.replace("team: a", "team: a b")), "by kubernetes", "metadata.labels");
            assertThat(validate(withSets, GOOD).status()).isZero();

            assertThat(plane.client.resources(FleetRollout.class).list().getItems())
                    .map(FleetRollout::generation)
                    .containsExactly(1L);
            assertThat(plane.client.resources(GameServerSet.class).list().getItems())
                    .isEmpty();
        }
    }

    private Path account(ControlPlane plane, String name, PolicyRule more) throws IOException {
        return Accounts.create(
                plane.client,
                directory.resolve(name),
                name,
                rule("get,create,patch", "rollstream.dev", "fleetrollouts"),
                more);
    }

    private Invocation validate(Path kubeconfig, String manifest) throws IOException {
        Path file = Files.writeString(directory.resolve("rollout.yaml"), manifest);
        return Invocation.of("validate", file.toString(), "--kubeconfig=" + kubeconfig);
    }

    private static void assertRefused(Invocation run, String... said) {
        assertThat(run.status()).as("%s", run).isEqualTo(3);
        assertThat(run.out()).singleElement().asString().contains(said);
    }
}
