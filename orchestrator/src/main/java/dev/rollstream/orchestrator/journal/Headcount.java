package dev.rollstream.orchestrator.journal;

import dev.rollstream.schemas.avro.FleetSummary;
import dev.rollstream.schemas.avro.RevisionSummary;
import dev.rollstream.schemas.avro.ServerCounts;
import dev.rollstream.schemas.avro.ServerPhase;
import org.jspecify.annotations.Nullable;

/** The fleet's servers at one moment. Held ones are Allocated or Reserved. */
public record Headcount(int booting, int ready, int held) {
    static Headcount of(FleetSummary checkpoint) {
        int booting = 0;
        int ready = 0;
        int held = 0;
        for (RevisionSummary revision : checkpoint.getRevisions()) {
            for (ServerCounts counts : revision.getServers().values()) {
                booting += counts.getBooting();
                ready += counts.getReady();
                held += counts.getReserved() + counts.getAllocated();
            }
        }
        return new Headcount(booting, ready, held);
    }

    Headcount moving(@Nullable ServerPhase before, @Nullable ServerPhase after) {
        return plus(before, -1).plus(after, 1);
    }

    private Headcount plus(@Nullable ServerPhase phase, int servers) {
        return new Headcount(
                booting + (Move.isBooting(phase) ? servers : 0),
                ready + (phase == ServerPhase.READY ? servers : 0),
                held + (Move.isHeld(phase) ? servers : 0));
    }
}
