package dev.rollstream.cli.journal;

import dev.rollstream.orchestrator.journal.Audit;
import dev.rollstream.orchestrator.journal.Event;
import dev.rollstream.schemas.RolloutKey;
import java.util.Locale;

/** Prints an audit as it is read. */
sealed interface AuditOutput permits AuditText, AuditJson {
    void event(Event event);

    void finish(RolloutKey key, Audit.Ending ending, long unreadable);

    static String nameOf(Event.Type type) {
        return type.name().toLowerCase(Locale.ROOT);
    }
}
