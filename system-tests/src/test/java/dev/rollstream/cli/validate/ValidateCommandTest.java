package dev.rollstream.cli.validate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.Invocation;
import dev.rollstream.cli.cluster.Desk;
import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.kubernetes.GameServerSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValidateCommandTest {
    private static final String GAME = """
            apiVersion: rollstream.dev/v1
            kind: FleetRollout
            metadata: {name: game, labels: {team: a}}
            spec:
              replicas: 3
              template: {spec: {container: game, template: {spec: {containers: [{name: game, image: "game:2"}]}}}}
            """;

    @TempDir
    private Path directory;

    private Desk desk;

    @BeforeEach
    void open() throws IOException {
        desk = new Desk(directory);
        desk.api.refuseSets(set -> Optional.of("Could not find a container named gmae")
                .filter(words ->
                        set.at("/spec/template/spec/container").asString("").equals("gmae")));
    }

    @AfterEach
    void close() {
        desk.close();
    }

    private Invocation validate(String manifests, String... flags) throws IOException {
        String file = Files.writeString(directory.resolve("in.yaml"), manifests).toString();
        return desk.run(
                Stream.concat(Stream.of("validate", file), Stream.of(flags)).toArray(String[]::new));
    }

    @Test
    void passesNewAndChangedRolloutsAndStoresNothing() throws IOException {
        desk.release(1, "{}");
        String version = desk.game().getMetadata().getResourceVersion();

        Invocation run = validate(String.join(
                "---\n",
                GAME,
                GAME.replace("name: game, l", "namespace: eu, name: game, l"),
                "{apiVersion: v1, kind: ConfigMap}\n",
                Files.readString(Path.of("../examples/noderollout.yaml"))));

        assertThat(run.status()).as("%s", run).isZero();
        assertThat(run.out()).hasSize(3).allMatch(line -> line.endsWith(" is valid"));
        assertThat(run.out().get(1)).contains("in.yaml: FleetRollout eu/game");
        assertThat(desk.client
                        .resources(FleetRollout.class)
                        .inAnyNamespace()
                        .list()
                        .getItems())
                .map(rollout -> rollout.getMetadata().getResourceVersion())
                .containsExactly(version);
        assertThat(desk.client
                        .resources(GameServerSet.class)
                        .inAnyNamespace()
                        .list()
                        .getItems())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            container: game | container: gmae | by agones: admission webhook "validations.agones.dev" denied the request: Could not find
            replicas: 3 | allocationOverflow: {labels: {a b: c}} | by rollstream: spec.allocationOverflow.labels must have keys
            kind: FleetRollout | kind: FleetRolout | found FleetRolout of rollstream.dev/v1
            rollstream.dev/v1 | rolstream.dev/v1 | found FleetRollout of rolstream.dev/v1
            name: game, l | namespace: ../a, name: game, l | not the name of a namespace
            """)
    void saysWhoWouldRefuseItInTheirWords(String good, String bad, String said) throws IOException {
        Invocation run = validate(GAME.replace(good, bad));

        assertThat(run.status()).as("%s", run).isEqualTo(3);
        assertThat(run.out()).singleElement().asString().contains(said);
    }

    @Test
    void tellsAProgramOfEachRollout() throws IOException {
        Invocation run = validate(GAME.replace("container: game", "container: gmae") + "---\n" + GAME, "-o", "json");

        var answer = Desk.json(String.join("", run.out()));
        assertThat(answer.get("ok").booleanValue()).isFalse();
        assertThat(answer.at("/rollouts/0").propertyNames())
                .containsExactly("source", "kind", "namespace", "name", "problems");
        assertThat(answer.at("/rollouts/0/problems/0/by").stringValue()).isEqualTo("agones");
        assertThat(answer.at("/rollouts/1/problems")).isEmpty();
    }

    @Test
    void whatWasNotCheckedDoesNotPass() throws IOException {
        Invocation nothing = validate("{apiVersion: agones.dev/v1, kind: Fleet}");
        desk.api.setAway(true);
        Invocation unanswered = validate(GAME);

        assertThat(nothing.status()).isOne();
        assertThat(nothing.err()).singleElement().asString().contains("no FleetRollout");
        assertThat(unanswered.status()).isOne();
        assertThat(unanswered.out()).isEmpty();
    }
}
