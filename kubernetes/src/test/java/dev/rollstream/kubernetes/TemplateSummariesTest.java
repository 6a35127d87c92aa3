package dev.rollstream.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.TemplateSummary;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateSummariesTest {
    private static final String ROLLOUT = """
            metadata: {name: game, annotations: {kubernetes.io/change-cause: more players}}
            spec:
              replicas: 1
              template:
                metadata: {labels: {mode: duel}}
                spec:
                  health: {periodSeconds: 5}
                  template:
                    spec:
                      nodeSelector: {pool: game}
                      containers: [{name: game, image: 'prod/game:1.0', env: [{name: KEY, value: hunter2}]}]
            """;

    private static TemplateSummary of(String yaml) {
        return Reductions.fleetRollout(new KubernetesSerialization().unmarshal(yaml, FleetRollout.class))
                .getOutline();
    }

    @ParameterizedTest
    @CsvSource({
        "hunter2, hunter3, container.env",
        "duel, arena, labels",
        "periodSeconds: 5, periodSeconds: 6, health",
        "pool: game, pool: spot, pod.nodeSelector",
        "prod/, staging/, ''"
    })
    void anEditChangesOnlyItsOwnPart(String was, String is, String part) {
        Map<String, Integer> before = of(ROLLOUT).getParts();
        Map<String, Integer> after = of(ROLLOUT.replace(was, is)).getParts();

        assertThat(before.keySet().stream()
                        .filter(name -> !before.get(name).equals(after.get(name)))
                        .collect(Collectors.joining()))
                .isEqualTo(part);
    }

    @Test
    void itHasWholeImagesAndTheChangeCauseAndNoValue() {
        assertThat(of(ROLLOUT).toString())
                .contains("prod/game:1.0", "more players")
                .doesNotContain("hunter2", "KEY");
    }

    @Test
    void aSetGivesItsImagesAndItsChangeCause() {
        GameServerSet set = new KubernetesSerialization().unmarshal(ROLLOUT, GameServerSet.class);

        assertThat(Reductions.set(set).getOutline())
                .isEqualTo(new TemplateSummary(List.of("prod/game:1.0"), "more players", Map.of()));
    }

    @Test
    void aLongChangeCauseIsCut() {
        assertThat(of(ROLLOUT.replace("more players", "x".repeat(100_000))).getChangeCause())
                .hasSize(200);
    }
}
