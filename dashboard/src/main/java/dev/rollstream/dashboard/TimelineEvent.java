package dev.rollstream.dashboard;

import dev.rollstream.audit.AuditEvent;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.Outcome;
import dev.rollstream.schemas.avro.Phase;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An audit's event, less the records behind it. The names of the components are field names of the API.
 *
 * @param milestone whether it is a turn of the release or of the services, and not a detail of the work
 * @param phase of the state that was published with it
 * @param why a command's reason
 * @param outcome of a command, once it has been answered
 * @param result the same, for people
 */
record TimelineEvent(
        Instant at,
        long sequence,
        String type,
        String text,
        boolean milestone,
        @Nullable Phase phase,
        @Nullable String why,
        @Nullable Outcome outcome,
        @Nullable String result) {

    static TimelineEvent of(AuditEvent event) {
        AuditEvent.Order order = event.detail() instanceof AuditEvent.Order command ? command : null;
        CommandResult result = order == null ? null : order.result();
        return new TimelineEvent(
                event.at(),
                event.sequence(),
                event.type().name().toLowerCase(Locale.ROOT),
                event.text(),
                event.isMilestone(),
                event.detail() instanceof AuditEvent.State published
                        ? published.state().getPhase()
                        : null,
                order == null ? null : order.command().getReason(),
                result == null ? null : result.getOutcome(),
                result == null ? null : result.getDetail());
    }
}
