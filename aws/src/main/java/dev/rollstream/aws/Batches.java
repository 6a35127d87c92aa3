package dev.rollstream.aws;

import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/** Cuts names into as many as one request may carry. */
final class Batches {
    private Batches() {}

    /** No batch is empty: to AWS, a request that names nothing asks for everything. */
    static List<List<String>> of(Collection<String> names, int size) {
        List<String> all = names.stream().distinct().sorted().toList();
        return IntStream.iterate(0, from -> from < all.size(), from -> from + size)
                .mapToObj(from -> all.subList(from, Math.min(all.size(), from + size)))
                .toList();
    }
}
