package dev.rollstream.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.AvroTypes;
import dev.rollstream.schemas.avro.ChangeStatus;
import dev.rollstream.schemas.avro.CountOrPercent;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.KnownObject;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.TemplateSummary;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangeWordingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            prod/game:1.0 | staging/game:1.0 |               |      | prod/game:1.0 -> staging/game:1.0
            game:1 log:1  | game:1 log:2     | health        |      | log:1 -> log:2, and other configuration: health
            game:1        | game:1           | container.env | tick | the same images, with other configuration: container.env (change cause: tick)
            game:1        | game:1           |               |      | the same images, with other configuration
                          | game:1           |               |      | unknown images -> game:1
            """)
    void twoRevisionsNeverReadTheSame(String from, String to, String parts, String cause, String words) {
        assertThat(ChangeWording.of(new ChangeStatus("a", "b", listOf(from), listOf(to), listOf(parts), cause)))
                .isEqualTo(words);
    }

    @Test
    void anEditOfConfigurationAloneIsToldWithItsPartsAndItsCause() {
        assertThat(SpecEdits.between(spec(1, "a", 7), spec(2, "b", 8)))
                .hasValue(
                        "generation 2: revision a (game:1) -> b (game:1); the template differs in container.env (change cause: release b)");
    }

    private static KnownObject spec(long generation, String revision, int env) {
        AvroTypes.schema(FleetRolloutState.class);
        var quarter = new CountOrPercent(25, true);
        var state = new ObjectState();
        state.setFleetRollout(FleetRolloutState.newBuilder()
                .setGeneration(generation)
                .setRevision(revision)
                .setImages(List.of("game:1"))
                .setReplicas(1)
                .setRecreate(false)
                .setMaxSurge(quarter)
                .setMaxUnavailable(quarter)
                .setMinReadySeconds(0)
                .setSettings("")
                .setOverflow(false)
                .setClaimed(true)
                .setDeleting(false)
                .setOutline(new TemplateSummary(
                        List.of("game:1"), "release " + revision, Map.of("container.env", env, "health", 1)))
                .build());
        return new KnownObject("uid", "", state, 0L, false);
    }

    private static List<String> listOf(String words) {
        return words == null ? List.of() : List.of(words.split(" "));
    }
}
