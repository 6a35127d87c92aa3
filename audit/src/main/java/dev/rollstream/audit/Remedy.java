package dev.rollstream.audit;

import dev.rollstream.audit.Briefing.Urgency;
import org.jspecify.annotations.Nullable;

/** One thing that is wrong or awaited, and what to do about it. The components are those of a {@link Briefing}. */
record Remedy(
        Urgency urgency,
        @Nullable String problem,
        String next,
        @Nullable String command) {
    static Remedy watch(@Nullable String problem, String next, @Nullable String command) {
        return new Remedy(Urgency.WATCH, problem, next, command);
    }

    static Remedy none(String why) {
        return new Remedy(Urgency.OK, null, ("Nothing. " + why).strip(), null);
    }
}
