package dev.rollstream.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MomentTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-03-01T12:00:00Z",
                "2026-03-01t12:00:00.000z",
                "2026-03-01T13:00:00+01:00",
                "2026-03-01 07:00:00-05:00"
            })
    void readsRfc3339(String text) {
        assertThat(new Moment().convert(text)).isEqualTo("2026-03-01T12:00:00Z");
    }

    @ParameterizedTest
    @CsvSource({"0s,0", "15m,900", "1h30m,5400", "2d,172800", "1d1h1m1s,90061"})
    void readsADurationAgo(String text, long seconds) {
        Instant before = Instant.now();

        assertThat(new Moment().convert(text).plusSeconds(seconds)).isBetween(before, Instant.now());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "15",
                "yesterday",
                "-5m",
                "30m1h",
                "99999999999d",
                "2026-03-01",
                "2026-03-01T12:00:00",
                "2026-02-30T12:00:00Z"
            })
    void refusesAnythingElseWithTheFormsThatItTakes(String text) {
        assertThatThrownBy(() -> new Moment().convert(text))
                .hasMessage("expected " + Moment.FORMS + ", not '" + text + "'");
    }
}
