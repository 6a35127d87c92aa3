package dev.rollstream.orchestrator.journal;

/** An event on its way through an audit, with how much it matters. */
record Line(Event event, Weight weight) {
    enum Weight {
        /** Shown only when everything is asked for. */
        MINOR,
        /** A step that only follows the players. A run of them is one line. */
        ROUTINE,
        NOTABLE
    }
}
