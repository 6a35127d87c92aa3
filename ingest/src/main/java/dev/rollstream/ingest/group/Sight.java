package dev.rollstream.ingest.group;

/** What a look at the cluster gave. */
public sealed interface Sight<T> {
    record Clear<T>(T value) implements Sight<T> {}

    /** The cluster said no, and will until someone acts. */
    record Refused<T>(String problem) implements Sight<T> {}

    /** Nothing can be vouched for just now. */
    record Blind<T>() implements Sight<T> {}
}
