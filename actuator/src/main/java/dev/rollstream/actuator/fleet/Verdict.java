package dev.rollstream.actuator.fleet;

import dev.rollstream.schemas.avro.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A command's result, less its id and time. */
record Verdict(Outcome outcome, String detail) {
    static Verdict applied(String detail) {
        return new Verdict(Outcome.APPLIED, detail);
    }

    static Verdict unchanged(String detail) {
        return new Verdict(Outcome.UNCHANGED, detail);
    }

    static Verdict refused(String detail) {
        return new Verdict(Outcome.REFUSED, detail);
    }

    /** Such as "1 server" or "2 servers". */
    static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** {@code attempt} follows "could not", and {@code success} stands alone. */
    static Verdict of(Write<?> write, String attempt, String success) {
        if (!(write instanceof Write.NotDone<?> notDone)) {
            return applied(success);
        }
        Outcome outcome = switch (notDone.cause()) {
            case CONFLICT, GONE, NAME_TAKEN -> Outcome.REFUSED;
            case REJECTED -> Outcome.REJECTED;
            case FAILED -> Outcome.FAILED;
        };
        return new Verdict(outcome, "could not " + attempt + ": " + notDone.message());
    }

    /** A batch is applied if any of its writes was made. Otherwise its gravest miss speaks for it. */
    static Verdict ofBatch(List<Write<CachedServer>> writes, String verb, String pastTense, String noun, String rest) {
        String objects = count(writes.size(), noun) + " " + rest;
        List<Write.NotDone<CachedServer>> misses = new ArrayList<>();
        for (Write<CachedServer> write : writes) {
            if (write instanceof Write.NotDone<CachedServer> miss) {
                misses.add(miss);
            }
        }
        if (misses.isEmpty()) {
            return applied(pastTense + " " + objects);
        }
        Write.NotDone<CachedServer> gravest = Collections.max(misses, Comparator.comparing(Write.NotDone::cause));
        String success = pastTense + " " + (writes.size() - misses.size()) + " of " + objects;
        return misses.size() < writes.size()
                ? applied(success + "; of the others: " + gravest.message())
                : of(gravest, verb + " " + objects, success);
    }
}
