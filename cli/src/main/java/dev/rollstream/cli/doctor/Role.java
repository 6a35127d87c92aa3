package dev.rollstream.cli.doctor;

import dev.rollstream.schemas.Topic;
import java.util.List;
import java.util.Set;

/** A service, and the topics that it uses. Each also describes all the others. */
enum Role {
    INGEST,
    ORCHESTRATOR,
    ACTUATOR;

    private static final List<Topic<?>> EVENTS = Topic.ALL.stream()
            .filter(topic -> topic.type() == Topic.SERVER_EVENTS.type())
            .toList();

    boolean reads(Topic<?> topic) {
        return switch (this) {
            case INGEST -> Set.of(Topic.COMMANDS, Topic.STATE).contains(topic);
            case ORCHESTRATOR ->
                EVENTS.contains(topic)
                        || Set.of(Topic.COMMANDS, Topic.RESULTS, Topic.STATE, Topic.JOURNAL)
                                .contains(topic);
            case ACTUATOR -> topic.equals(Topic.COMMANDS);
        };
    }

    boolean writes(Topic<?> topic) {
        return switch (this) {
            case INGEST -> EVENTS.contains(topic);
            case ORCHESTRATOR ->
                Set.of(Topic.COMMANDS, Topic.STATE, Topic.JOURNAL, Topic.DEAD_LETTERS, Topic.SIGNAL_EVENTS)
                        .contains(topic);
            case ACTUATOR -> Set.of(Topic.RESULTS, Topic.DEAD_LETTERS).contains(topic);
        };
    }

    @Override
    public String toString() {
        return CheckReport.label(this);
    }
}
