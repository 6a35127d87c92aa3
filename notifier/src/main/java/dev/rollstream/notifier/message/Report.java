package dev.rollstream.notifier.message;

import dev.rollstream.audit.NextCommands;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Announcement;
import dev.rollstream.schemas.avro.RolloutState;
import java.util.List;

/**
 * A notification's words for people.
 *
 * @param summary what happened
 * @param players what they felt
 * @param next the command to type
 */
public record Report(String summary, List<String> evidence, String players, String next) {
    static final String STALLED = "It cannot go on until something changes.";

    static Report of(NotificationType type, RolloutKey key, RolloutState state, Announcement announcement) {
        var commands = new NextCommands(key);
        if (state.getFleet() != null) {
            return new FleetReports(state.getFleet(), state.getMessage(), announcement, commands).of(type);
        } else if (state.getNodes() != null) {
            return new NodeRunReports(state.getNodes(), state.getMessage(), commands).of(type);
        }
        return new Report(
                STALLED, List.of(state.getMessage()), "Not known, since it has no figures.", commands.of("status"));
    }
}
