package dev.rollstream.core.fleet.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LatestMatchesTest {
    @ParameterizedTest
    @CsvSource({
        "xx, false",
        "xxx, true",
        "......xxxx, false",
        ".....xxxxx, true",
        "..........xxxxxxx, true",
        "xxx.........., true",
        "xxx...................., false"
    })
    void theAlarmNeedsManyCrashesAndEndsOnlyWithManyPlayedMatches(String ends, boolean crashing) {
        LatestMatches latest = null;
        for (int match = 0; match < ends.length(); match++) {
            latest = LatestMatches.adding(latest, ends.charAt(match) == 'x', 10_000L * (match + 1));
        }

        assertThat(latest.crashingSince() != 0).isEqualTo(crashing);
    }

    @ParameterizedTest
    @CsvSource({"10, 0.05", "200, 0.02", "60000, 0.01"})
    void aUsualCrashRateRaisesNoAlarmAndABuildThatTurnsBadSoonDoes(long millisApart, double usual) {
        var random = new Random(1);
        LatestMatches latest = null;
        long now = 0;
        for (int match = 0; match < 50_000; match++) {
            now += millisApart;
            latest = LatestMatches.adding(latest, random.nextDouble() < usual, now);
            assertThat(latest.crashingSince()).isZero();
        }
        long turnedAt = now;
        while (latest.crashingSince() == 0) {
            now += millisApart;
            latest = LatestMatches.adding(latest, true, now);
        }

        assertThat(now - turnedAt).isLessThanOrEqualTo(Math.max(30_000, 7 * millisApart));
    }
}
