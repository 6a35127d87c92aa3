package dev.rollstream.cli.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class StateTextTest {
    private static final Instant NOW = States.UPDATED.plusSeconds(4);

    @Test
    void showsOneRolloutWithItsBudgetAndRevisions() {
        assertThat(StateText.detail(States.of("default", "game"), NOW))
                .containsExactly(
                        "Rollout:  default/game",
                        "Phase:    Progressing",
                        "Message:  waiting for 3 servers",
                        "Changed:  4s ago, at generation 2",
                        "Began:    5m ago, with 8 Ready; the fewest since was 6",
                        "Servers:  22 of 20 desired: 7 Ready, 1 Reserved, 11 Allocated",
                        "Budget:   8 spare, a floor of 6 Ready, a surge of 2",
                        "",
                        "REVISION    ROLE    SET  BOOTING  READY  RESERVED  ALLOCATED  LEAVING  IMAGES",
                        "bbbbbbbbbb  target  8    3        4      0         1          0        game:2",
                        "aaaaaaaaaa  stable  -    0        3      1         10         2        -");
    }

    @Test
    void showsManyInATableAndMarksAStaleOne() {
        var stale = States.of("eu", "lobby");
        stale.setFresh(false);
        stale.setFleet(null);

        assertThat(StateText.table(List.of(States.of("default", "game"), stale), NOW))
                .containsExactly(
                        "NAMESPACE  NAME   PHASE              REVISION    DESIRED  UPDATED  READY  ALLOCATED  CHANGED  MESSAGE",
                        "default    game   Progressing        bbbbbbbbbb  20       5        7      11         4s ago   waiting for 3 servers",
                        "eu         lobby  Progressing,stale  -           -        -        -      -          4s ago   waiting for 3 servers");
    }

    @Test
    void letsNoControlCharacterReachTheTerminal() {
        String hostile = "a" + (char) 0x1b + "[2J\r\n" + (char) 0x9b + (char) 0x202e + "b";
        var state = States.of(hostile, hostile);
        state.setMessage(hostile);
        state.getFleet().getRevisions().get(0).setImages(List.of(hostile));

        assertThat(StateText.detail(state, NOW)).allMatch(line -> line.matches("[ -~]*"));
        assertThat(StateText.table(List.of(state), NOW)).allMatch(line -> line.matches("[ -~]*"));
        assertThat(StateText.line(state)).matches("[ -~]*").endsWith("a [2J b");
        assertThat(StateJson.of(state)).matches("[ -~]*");
    }
}
