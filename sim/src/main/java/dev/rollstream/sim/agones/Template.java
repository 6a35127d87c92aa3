package dev.rollstream.sim.agones;

/** What a set hands down to its servers and their pods. */
public record Template(String fleet, String revision, String image) {
    /** For a set that Agones' Fleet controller or a person made: it has no revision label. */
    public static Template unmanaged(String fleet, String image) {
        return new Template(fleet, "", image);
    }

    public boolean managed() {
        return !revision.isEmpty();
    }
}
