package dev.rollstream.system.faults;

import static dev.rollstream.system.faults.Accounts.rule;
import static dev.rollstream.system.faults.ChartCluster.CHART;
import static dev.rollstream.system.faults.ChartCluster.NAMESPACE;
import static dev.rollstream.system.faults.Program.WAIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.Invocation;
import dev.rollstream.cli.manual.ManualPage;
import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.kubernetes.Orders;
import dev.rollstream.schemas.avro.OperatorOrder;
import dev.rollstream.schemas.avro.OrderVerb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The chart's roles and admission policies, on a real API server. No service runs. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AdmissionIT {
    private static final String ADMIN = "--as=";
    private static final String ANA = "--as=ana";
    private static final String ODD_NAME = "CORP\\zoe \"z\"";
    private static final String ACTUATOR = "--as=system:serviceaccount:" + NAMESPACE + ":rollstream-actuator";
    private static final String PIPELINE = "--as=system:serviceaccount:default:pipeline";
    private static final String TENANT = "--as=tenant";
    private static final String ONLY_ORDERS = "may only give orders";
    private static final String NOT_GRANTED = "may not roll the group";
    private static final String OWN_NAME = "must have your own name";
    private static final String SAFE_COMMAND = "--cascade=orphan";

    @TempDir
    static Path directory;

    private static ControlPlane plane;
    private static Tool kubectl;

    @BeforeAll
    static void install() throws Exception {
        plane = new ControlPlane(directory, "admission-", "garbagecollector,namespace");
        kubectl = new Tool("kubectl", directory, plane.kubeconfig());
        for (String namespace : new String[] {NAMESPACE, "team", "infra"}) {
            kubectl.run("create", "namespace", namespace);
        }
        plane.installRollstreamCrds();
        kubectl.run("create", "--filename=" + fleet("game", ""));
        kubectl.run("create", "--filename=" + nodes("team", "earlier", "game-nodes"));
        createSet("default", "open");
        plane.garbageCollector.start();
        kubectl.run("create", "serviceaccount", "on-call");
        kubectl.run(
                "create", "rolebinding", "owner", "--namespace=team", "--clusterrole=cluster-admin", "--user=tenant");
        Accounts.create(
                plane.client,
                directory.resolve("ci"),
                "pipeline",
                rule("get,create,patch", "rollstream.dev", "fleetrollouts"));
        Path values = Files.writeString(directory.resolve("values.yaml"), """
                crds: {install: false}
                defaults: {envSecrets: [kafka]}
                nodeGroups: {infra: [game-nodes]}
                nodeSelectors: {infra: [pool=game]}
                operators:
                  - {kind: User, name: ana}
                  - {kind: User, name: '%s'}
                  - {kind: ServiceAccount, name: on-call, namespace: default}
                """.formatted(ODD_NAME));
        new Tool("helm", directory, plane.kubeconfig())
                .run("install", "rollstream", CHART, "--namespace=" + NAMESPACE, "--values=" + values);
        awaitThePolicies();
    }

    /** The API server takes a moment to load them. */
    private static void awaitThePolicies() {
        WAIT.atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            assertRefused(create(ADMIN, nodes("team", "roll", "game-nodes")), NOT_GRANTED);
            assertRefused(patchFleet(ANA, "{'spec': {'replicas': 0}}"), ONLY_ORDERS);
            assertRefused(annotate(ANA, "abort", order("bob")), OWN_NAME);
            assertRefused(createAsIs("", "[" + "{},".repeat(9_000) + "null]"), "9000 opening brackets");
            assertRefused(attempt(ADMIN, "delete", "gameserverset/open"), SAFE_COMMAND);
        });
    }

    @AfterAll
    static void close() {
        plane.close();
    }

    @Test
    void anOperatorMayReadWhatTheRunbookSendsThemTo() throws IOException {
        List<String> looks = Pattern.compile("kubectl ((?:get|events|describe) [^#`)\\n]*)")
                .matcher(new ManualPage("docs/when-things-go-wrong.md").text())
                .results()
                .map(look -> look.group(1).replace("\"$serving\"", "open"))
                .toList();

        assertThat(looks).anyMatch(look -> look.contains("events")).anyMatch(look -> look.contains("gameservers "));
        for (String look : looks) {
            kubectl.run((ANA + " " + look).split(" +"));
        }
        for (String more : List.of("delete gameservers", "patch gameserversets", "get pods", "create events")) {
            assertThat(kubectl.attempt((ANA + " auth can-i " + more).split(" ")).out())
                    .as(more)
                    .containsExactly("no");
        }
    }

    @Test
    void aNamespaceRollsOnlyTheGroupsThatItWasGranted() throws IOException {
        assertAdmitted(create(ADMIN, nodes("infra", "roll", "game-nodes")));
        assertAdmitted(create(ADMIN, nodes(NAMESPACE, "roll", "databases")));

        assertRefused(create(ADMIN, nodes("infra", "roll", "databases")), NOT_GRANTED);
        // As Argo CD and Flux do, which apply every team's manifests as an administrator.
        assertRefused(create(ADMIN, nodes("default", "roll", "game-nodes")), NOT_GRANTED);
    }

    @Test
    void theOwnerOfANamespaceCannotGrantItAGroup() throws IOException {
        kubectl.run(
                TENANT,
                "create",
                "rolebinding",
                "all",
                "--namespace=team",
                "--clusterrole=cluster-admin",
                "--group=system:serviceaccounts:team");

        assertRefused(create(TENANT, nodes("team", "roll", "game-nodes")), NOT_GRANTED);
    }

    @Test
    void aNamespaceSelectsOnlyAmongTheNodesOfALabelThatItWasGranted() throws IOException {
        String anyPool = "matchExpressions: [{key: pool, operator: Exists}]";
        assertAdmitted(create(ADMIN, selecting("infra", "matchLabels: {pool: game}")));
        assertAdmitted(create(
                ADMIN, selecting("infra", "matchLabels: {a: a, b: b, c: c, d: d, e: e, f: f, g: g, pool: game}")));
        assertAdmitted(create(ADMIN, selecting(NAMESPACE, anyPool)));

        assertRefused(create(ADMIN, selecting("infra", "matchLabels: {pool: databases}")), "may not drain these nodes");
        assertRefused(create(ADMIN, selecting("infra", anyPool)), "may not drain these nodes");
        assertRefused(create(ADMIN, selecting("team", "matchLabels: {pool: game}")), "may not drain these nodes");
    }

    @Test
    void aNodeRolloutWithNoGrantCanStillBePausedAndCleanedUp() throws IOException {
        assertRefused(patchNodes(TENANT, "team", "earlier", "{'spec': {'forceRefresh': true}}"), NOT_GRANTED);
        assertAdmitted(patchNodes(TENANT, "team", "earlier", "{'spec': {'paused': true}}"));
        assertAdmitted(
                patchNodes(ACTUATOR, "team", "earlier", "{'metadata': {'finalizers': ['rollstream.dev/cleanup']}}"));
        assertAdmitted(attempt(TENANT, "delete", "--namespace=team", "noderollout/earlier"));
    }

    @Test
    void anOperatorPausesAndResumesANodeRolloutAndChangesNothingElseOfIt() throws IOException {
        kubectl.run("create", "--filename=" + nodes("infra", "held", "game-nodes"));
        kubectl.run(
                ANA,
                "patch",
                "--namespace=infra",
                "noderollout/held",
                "--type=merge",
                "--patch={\"spec\": {\"paused\": true}}");

        assertAdmitted(patchNodes(ANA, "infra", "held", "{'spec': {'paused': false}}"));
        assertRefused(patchNodes(ANA, "infra", "held", "{'spec': {'forceRefresh': true}}"), ONLY_ORDERS);
        assertRefused(
                patchNodes(ANA, "infra", "held", "{'spec': {'launchedBefore': '2030-01-01T00:00:00Z'}}"), ONLY_ORDERS);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'spec': {'template': {'spec': {'template': {'spec': {'containers': [{'name': 'game', 'image': 'other'}]}}}}}}",
                "{'spec': {'replicas': null}}",
                "{'spec': {'paused': true}}",
                "{'metadata': {'labels': {'app.kubernetes.io/instance': 'other'}}}",
                "{'metadata': {'annotations': {'team': null}}}",
                "{'metadata': {'annotations': {'rollstream.dev/other': 'x'}}}",
                "{'metadata': {'finalizers': ['example.com/hold']}}",
                "{'metadata': {'ownerReferences': [{'apiVersion': 'v1', 'kind': 'Pod', 'name': 'gone', 'uid': '1'}]}}"
            })
    void aPipelineMayEditAFleetRolloutAndAnOperatorMayNot(String patch) throws IOException {
        assertAdmitted(patchFleet(PIPELINE, patch));
        assertRefused(patchFleet(ANA, patch), ONLY_ORDERS);
    }

    @Test
    void theActuatorKeepsItsFinalizerAndCannotEditASpec() throws IOException {
        assertAdmitted(patchFleet(ACTUATOR, "{'metadata': {'finalizers': ['rollstream.dev/cleanup']}}"));
        assertRefused(patchFleet(ACTUATOR, "{'spec': {'replicas': 0}}"), ONLY_ORDERS);
    }

    @Test
    void theCommandsOrdersAreAdmittedAndOthersMayEditAroundThem() throws IOException {
        kubectl.run("create", "--filename=" + fleet("ordered", ""));
        Path onCall = plane.writeKubeconfig(directory.resolve("on-call"), "default", "on-call");

        assertAdmitted(Invocation.of("pause", "ordered", "--kubeconfig=" + onCall, "--reason=a \\ \"by\":\"bob\",\né"));
        assertAdmitted(Invocation.of("resume", "ordered", "--kubeconfig=" + onCall));
        assertAdmitted(attempt(ANA, "annotate", "fleetrollout/ordered", "rollstream.dev/abort=" + order("ana")));
        assertAdmitted(attempt(PIPELINE, "label", "fleetrollout/ordered", "tier=gold"));
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "UNKNOWN")
    void anOrderHasTheNameOfWhoeverWroteIt(OrderVerb verb) throws IOException {
        String word = Orders.annotation(verb).substring("rollstream.dev/".length());

        assertAdmitted(annotate("--as=" + ODD_NAME, word, order(ODD_NAME)));
        assertRefused(annotate(ADMIN, word, order("ana")), OWN_NAME);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'serial':1,'revision':'a'}",
                "{'serial':1,'revision':'a','by':'anabel'}",
                "{'serial':1,'revision':'a','by':'ana','by':'bob'}",
                "{'serial':1,'revision':'a','by':'ana','b\\u0079':'bob'}",
                "{'serial':1,'revision':'a','x':{'by':'ana'},'by':'bob'}",
                "{'serial':1,'revision':'a','x':{'by':'ana'}}",
                "{'serial':1,'revision':'a','reason':'\\'by\\':\\'ana\\'','by':'bob'}"
            })
    void anOrderThatWouldBeReadAsAnothersIsRefused(String order) throws IOException {
        assertRefused(annotate(ANA, "abort", order.replace('\'', '"')), OWN_NAME);
    }

    @Test
    void anOrderMayBeWrittenByHandWithSpaces() throws IOException {
        assertAdmitted(annotate(ANA, "abort", "{ \"serial\": 1, \"by\" : \"ana\", \"revision\": \"a\" }"));
    }

    @Test
    void onlyOneWhoMayImpersonateRestoresOthersOrders() throws IOException {
        Path backup = fleet("restored", "rollstream.dev/pause: '" + order("ana") + "'");

        assertAdmitted(create(ADMIN, backup));
        assertRefused(create(PIPELINE, backup), OWN_NAME);
    }

    @Test
    void aReplaceIsRefusedUntilTheOrdersThatItDropsHaveBeenAnswered() throws IOException {
        Path manifest = fleet("replaced", "");
        kubectl.run("create", "--filename=" + manifest);
        kubectl.run(ANA, "annotate", "fleetrollout/replaced", "rollstream.dev/abort=" + order("ana", 2));

        assertRefused(attempt(ADMIN, "replace", "--filename=" + manifest), "rollstream.dev/abort");
        answer("replaced", 1);
        assertRefused(attempt(ADMIN, "replace", "--filename=" + manifest), "rollstream.dev/abort");
        assertAdmitted(attempt(ADMIN, "apply", "--filename=" + manifest));
        assertAdmitted(attempt(
                ANA, "annotate", "fleetrollout/replaced", "--overwrite", "rollstream.dev/abort=" + order("ana", 3)));
        // As an export from before the order does.
        assertRefused(
                attempt(
                        ANA,
                        "annotate",
                        "fleetrollout/replaced",
                        "--overwrite",
                        "rollstream.dev/abort=" + order("ana", 1)),
                "rollstream.dev/abort");

        answer("replaced", 2);
        assertAdmitted(attempt(ADMIN, "replace", "--filename=" + manifest));
    }

    @Test
    void anOperatorAbortsThoughTheAnnotationsAreFullAndOnlyThenWithoutAName() throws IOException {
        Path manifest = fleet("full", "notes: " + "x".repeat((256 << 10) - "teambluenotes".length()));
        kubectl.run("create", "--filename=" + manifest);
        kubectl.run(
                "patch",
                "fleetrollout/full",
                "--subresource=status",
                "--type=merge",
                "--patch={\"status\":{\"targetRevision\":\"aaa\",\"stableRevision\":\"aaa\"}}");
        Path onCall = plane.writeKubeconfig(directory.resolve("on-call"), "default", "on-call");

        assertAdmitted(Invocation.of("abort", "full", "--kubeconfig=" + onCall));

        assertThat(Orders.read(plane.client
                        .resources(FleetRollout.class)
                        .withName("full")
                        .get()))
                .map(OperatorOrder::getVerb)
                .containsExactly(OrderVerb.ABORT);
        assertRefused(attempt(ADMIN, "replace", "--filename=" + manifest), "rollstream.dev/abort");
        assertRefused(attempt(ANA, "label", "fleetrollout/full", "tier=gold"), ONLY_ORDERS);
        assertRefused(
                attempt(ANA, "label", "fleetrollout/game", "abort.rollstream.dev/serial=9"),
                "only while the annotations are full");
        answer("full", 1);
        assertAdmitted(attempt(ADMIN, "replace", "--filename=" + manifest));
    }

    @Test
    void anAnnotationThatIsNoOrderHoldsUpNoReplace() throws IOException {
        Path manifest = fleet("mistyped", "");
        kubectl.run("create", "--filename=" + manifest);
        kubectl.run(ANA, "annotate", "fleetrollout/mistyped", "rollstream.dev/pause={\"serial\":1,\"by\":\"ana\"}");

        assertAdmitted(attempt(ADMIN, "replace", "--filename=" + manifest));
    }

    @Test
    void aReplaceDoesNotResumeANodeRollout() throws IOException {
        Path manifest = nodes("infra", "replaced", "game-nodes");
        kubectl.run("create", "--filename=" + manifest);
        kubectl.run("annotate", "--namespace=infra", "noderollout/replaced", "rollstream.dev/checkpoint={}");
        assertAdmitted(attempt(ADMIN, "replace", "--filename=" + manifest));

        kubectl.run(
                ANA,
                "patch",
                "--namespace=infra",
                "noderollout/replaced",
                "--type=merge",
                "--patch={\"spec\": {\"paused\": true}}");

        assertRefused(attempt(ADMIN, "replace", "--filename=" + manifest), "would resume");
        assertAdmitted(patchNodes(ANA, "infra", "replaced", "{'spec': {'paused': false}}"));
    }

    private static void answer(String name, int serial) throws IOException {
        kubectl.run(
                "patch",
                "fleetrollout/" + name,
                "--subresource=status",
                "--type=merge",
                "--patch={\"status\": {\"release\": {\"lastOrder\": " + serial + "}}}");
    }

    @Test
    void aRolloutThatWouldBreakTheApiServersListsIsRefused() throws IOException {
        String deep = "{\"f:a\":".repeat(9_990) + "{}" + "}".repeat(9_990);
        String managed = "{\"manager\": \"m\", \"operation\": \"Apply\", \"apiVersion\": \"rollstream.dev/v1\","
                + " \"fieldsType\": \"FieldsV1\", \"fieldsV1\": {\"f:status\": " + deep + "}}";

        assertRefused(createAsIs("", deep), "9000 opening brackets");
        assertRefused(createAsIs(managed, "{}"), "9000 opening brackets");
        assertAdmitted(createAsIs("", "[" + "{},".repeat(8_000) + "null]"));
    }

    @Test
    void aSetIsDeletedOnlyWithoutItsServers() throws IOException {
        String command = "kubectl delete gameserverset open --namespace=default " + SAFE_COMMAND;

        assertRefused(attempt(ADMIN, "delete", "gameserverset/open"), command);
        assertRefused(attempt(ADMIN, "delete", "gameserverset/open", "--cascade=foreground"), command);
        assertRefused(deleteAsIs("/open?dryRun=All"), command);
        assertAdmitted(attempt(ADMIN, "delete", "gameserverset/open", SAFE_COMMAND));
    }

    @Test
    void aCollectionOfSetsIsDeletedOnlyWithoutItsServers() throws IOException {
        String open = "?dryRun=All&labelSelector=rollstream.dev/rollout%3Dopen";

        assertRefused(deleteAsIs(open), "gameserverset open");
        assertRefused(deleteAsIs(open + "&propagationPolicy=Background"), "gameserverset open");
        assertAdmitted(deleteAsIs(open + "&propagationPolicy=Orphan"));
    }

    @Test
    void aSetIsClosedAndNobodyMakesACascadeOfThat() throws IOException {
        createSet("default", "closed");

        kubectl.run(ACTUATOR, "delete", "gameserverset/closed", SAFE_COMMAND, "--wait=false");
        assertRefused(attempt(ADMIN, "delete", "gameserverset/closed", "--cascade=foreground"), SAFE_COMMAND);
        WAIT.untilAsserted(() -> assertThat(
                        kubectl.run("get", "gameserverset/closed", "--output=jsonpath={.metadata.finalizers[*]}"))
                .isEqualTo("rollstream.dev/cleanup"));
        patchSet(ACTUATOR, "closed", "{'metadata': {'finalizers': null}}");

        assertThat(kubectl.run("get", "gameserverset/closed", "--ignore-not-found"))
                .isEmpty();
    }

    @Test
    void theWayOutWithoutRollstreamDeletesASet() throws IOException {
        createSet("default", "left");

        patchSet(ADMIN, "left", "{'metadata': {'finalizers': null}}");
        assertRefused(attempt(ADMIN, "delete", "gameserverset/left"), SAFE_COMMAND);
        patchSet(ADMIN, "left", "{'spec': {'replicas': 0}}");
        assertAdmitted(kubectl.attempt("delete", "gameserversets", "--selector=rollstream.dev/rollout=left"));
    }

    @Test
    void aSetThatIsNotRollstreamsIsDeletedAsEver() throws IOException {
        createSet("default", "plain");
        createSet("default", "owned");
        String owner = kubectl.run("get", "namespace/default", "--output=jsonpath={.metadata.uid}");
        patchSet(ADMIN, "plain", "{'metadata': {'labels': null}}");
        patchSet(
                ADMIN,
                "owned",
                "{'metadata': {'ownerReferences': [{'apiVersion': 'v1', 'kind': 'Namespace', 'name': 'default', 'uid': '%s'}]}}"
                        .formatted(owner));

        assertAdmitted(attempt(ADMIN, "delete", "gameserverset/plain", "gameserverset/owned"));
    }

    @Test
    void aNamespaceIsDeletedWithItsSets() throws IOException {
        kubectl.run("create", "namespace", "ending");
        createSet("ending", "game");

        kubectl.run("delete", "namespace/ending", "--wait=false");

        awaitDeletionOfSet("ending", "game");
    }

    /** Last, since no set can be created after it. */
    @Test
    @Order(Integer.MAX_VALUE)
    void agonesCrdIsDeletedWithItsSets() throws IOException {
        kubectl.run("delete", "crd/gameserversets.agones.dev", "--wait=false");

        awaitDeletionOfSet("default", "open");
    }

    private static void awaitDeletionOfSet(String namespace, String name) {
        WAIT.untilAsserted(() -> assertThat(kubectl.run(
                        "get",
                        "--namespace=" + namespace,
                        "gameserverset/" + name,
                        "--output=jsonpath={.metadata.deletionTimestamp}"))
                .isNotEmpty());
    }

    private static void createSet(String namespace, String name) throws IOException {
        Path set = Files.writeString(directory.resolve("set.yaml"), """
                apiVersion: agones.dev/v1
                kind: GameServerSet
                metadata:
                  name: %1$s
                  labels: {rollstream.dev/rollout: %1$s, rollstream.dev/revision: abc}
                  finalizers: [rollstream.dev/cleanup]
                spec: {replicas: 2, template: {spec: {template: {spec: {containers: [{name: game, image: game}]}}}}}
                """.formatted(name));
        kubectl.run("create", "--namespace=" + namespace, "--filename=" + set);
    }

    private static void patchSet(String user, String name, String patch) throws IOException {
        kubectl.run(user, "patch", "gameserverset/" + name, "--type=merge", "--patch=" + patch.replace('\'', '"'));
    }

    private static Invocation deleteAsIs(String suffix) throws IOException {
        return kubectl.attempt("delete", "--raw=/apis/agones.dev/v1/namespaces/default/gameserversets" + suffix);
    }

    private static Invocation createAsIs(String managedFields, String extra) throws IOException {
        Path json = Files.writeString(directory.resolve("deep.json"), """
                {"apiVersion": "rollstream.dev/v1", "kind": "FleetRollout",
                 "metadata": {"name": "deep", "managedFields": [%s]},
                 "spec": {"replicas": 0, "template": {"spec": {"template": {}, "extra": %s}}}}
                """.formatted(managedFields, extra));
        return kubectl.attempt(
                "create",
                "--raw=/apis/rollstream.dev/v1/namespaces/default/fleetrollouts?dryRun=All",
                "--filename=" + json);
    }

    private static void assertAdmitted(Invocation request) {
        assertThat(request.status()).as("%s", request).isZero();
    }

    private static void assertRefused(Invocation request, String why) {
        assertThat(String.join("\n", request.err())).as("%s", request).contains("ValidatingAdmissionPolicy", why);
    }

    private static String order(String by) {
        return order(by, 1);
    }

    private static String order(String by, long serial) {
        return Orders.write(new OperatorOrder(serial, OrderVerb.ABORT, "abc", by, "", null, null, List.of()));
    }

    private static Invocation create(String user, Path manifest) throws IOException {
        return attempt(user, "create", "--filename=" + manifest);
    }

    private static Invocation annotate(String user, String verb, String order) throws IOException {
        return attempt(user, "annotate", "fleetrollout/game", "rollstream.dev/" + verb + "=" + order);
    }

    private static Invocation patchFleet(String user, String patch) throws IOException {
        return attempt(user, "patch", "fleetrollout/game", "--type=merge", "--patch=" + patch.replace('\'', '"'));
    }

    private static Invocation patchNodes(String user, String namespace, String name, String patch) throws IOException {
        return attempt(
                user,
                "patch",
                "--namespace=" + namespace,
                "noderollout/" + name,
                "--type=merge",
                "--patch=" + patch.replace('\'', '"'));
    }

    /** A dry run goes through admission, and leaves the objects as they are for the other tests. */
    private static Invocation attempt(String user, String... arguments) throws IOException {
        return kubectl.attempt(Stream.concat(Stream.of(arguments), Stream.of(user, "--dry-run=server"))
                .toArray(String[]::new));
    }

    private static Path fleet(String name, String annotation) throws IOException {
        return Files.writeString(directory.resolve("fleet.yaml"), """
                apiVersion: rollstream.dev/v1
                kind: FleetRollout
                metadata: {name: %s, annotations: {team: blue, %s}}
                spec: {replicas: 2, template: {spec: {template: {spec: {containers: [{name: game, image: game}]}}}}}
                """.formatted(name, annotation));
    }

    private static Path nodes(String namespace, String name, String group) throws IOException {
        return nodeRollout(namespace, name, "asgName: " + group);
    }

    private static Path selecting(String namespace, String selector) throws IOException {
        return nodeRollout(namespace, "follow", "nodeSelector: {" + selector + "}, follow: [Cordoned]");
    }

    private static Path nodeRollout(String namespace, String name, String spec) throws IOException {
        return Files.writeString(directory.resolve("nodes.yaml"), """
                apiVersion: rollstream.dev/v1
                kind: NodeRollout
                metadata: {name: %s, namespace: %s}
                spec: {%s}
                """.formatted(name, namespace, spec));
    }
}
