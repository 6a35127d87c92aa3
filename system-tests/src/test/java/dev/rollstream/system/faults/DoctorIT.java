package dev.rollstream.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.Invocation;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorIT {
    private static final String SYSTEM = "rollstream-system";

    @TempDir
    Path directory;

    @Test
    void saysWhatEachServiceAccountLacks() throws Exception {
        try (var plane = new ControlPlane(directory, "doctor-", "garbagecollector");
                var manifest = Files.newInputStream(Path.of("../k8s/install.yaml"))) {
            plane.client
                    .resource(new NamespaceBuilder()
                            .withNewMetadata()
                            .withName(SYSTEM)
                            .endMetadata()
                            .build())
                    .create();
            plane.client.load(manifest).serverSideApply();
            assertThat(doctor(plane, "ingest", "--service=ingest").out())
                    .contains(
                            "FAIL  crds        there is no CRD for FleetRollout or NodeRollout: run `kubectl apply -f k8s/crds/`")
                    .anyMatch(line -> line.startsWith("FAIL  agones      there is no CRD for Fleet: install"));
            plane.installRollstreamCrds();
            NativeFleet.installCrd(plane.client);

            for (String service : List.of("ingest", "actuator")) {
                var report =
                        doctor(plane, service, "--service=" + service, "--lease=" + SYSTEM + "/rollstream-" + service);
                assertThat(report.out()).endsWith("0 failures, 0 warnings.");
                assertThat(report.status()).isZero();
            }
            assertThat(doctor(plane, "ingest", "--read-only").status()).isZero();

            var wrongAccount = doctor(
                    plane, "ingest", "--service=actuator", "-n", "games", "--lease=" + SYSTEM + "/rollstream-actuator");
            assertThat(wrongAccount.status()).isEqualTo(1);
            assertThat(wrongAccount.out())
                    .anyMatch(
                            line -> line.matches("FAIL +rbac +actuator may not .*; get, patch gameservers in games;.*"))
                    .anyMatch(line ->
                            line.matches("warn +rbac +for NodeRollouts, actuator may not .*create pods/eviction.*"))
                    .anyMatch(line ->
                            line.matches("FAIL +rbac +for the Lease .* get, update leases in rollstream-system.*"));
            givesOneAnswerForEachRightOfATrial(plane);
            String actuator = plane.client
                    .serviceAccounts()
                    .inNamespace(SYSTEM)
                    .withName("rollstream-actuator")
                    .require()
                    .getMetadata()
                    .getUid();
            assertThat(plane.audit().requestsOf(actuator))
                    .map(AuditLog.Request::permission)
                    .containsExactlyInAnyOrder(
                            "list fleetrollouts",
                            "list noderollouts",
                            "list nodes",
                            "list gameservers",
                            "get namespaces",
                            "create selfsubjectaccessreviews");
        }
    }

    private void givesOneAnswerForEachRightOfATrial(ControlPlane plane) throws IOException {
        Path trial = Accounts.create(
                plane.client,
                directory.resolve("trial"),
                "trial",
                Accounts.rule("list,watch", "agones.dev", "fleets", "gameserversets", "gameservers"),
                Accounts.rule("list,watch", "", "pods"),
                Accounts.rule("list,watch", "karpenter.sh", "nodeclaims"));

        List<String> rbac = Invocation.of("doctor", "--skip=kafka,registry,aws", "--kubeconfig=" + trial).out().stream()
                .filter(line -> line.matches("\\w+ +rbac .*"))
                .toList();

        assertThat(rbac).noneMatch(line -> line.startsWith("ok"));
        for (String right : List.of("list[^;]* nodes", "patch gameservers[;:]", "get[^;]* fleets")) {
            assertThat(rbac)
                    .filteredOn(line -> line.matches(".*" + right + ".*"))
                    .isNotEmpty()
                    .allMatch(line -> line.startsWith("FAIL"));
        }
        assertThat(rbac).anyMatch(line -> line.startsWith("warn") && line.contains("patch, delete nodes"));
        assertThat(rbac).anyMatch(line -> line.contains("--read-only"));
    }

    private Invocation doctor(ControlPlane plane, String account, String... arguments) throws IOException {
        Path kubeconfig = plane.writeKubeconfig(directory.resolve(account), SYSTEM, "rollstream-" + account);
        return Invocation.of(Stream.concat(
                        Stream.of("doctor", "--skip=kafka,registry,aws", "--kubeconfig=" + kubeconfig),
                        Stream.of(arguments))
                .toArray(String[]::new));
    }
}
