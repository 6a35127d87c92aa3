package dev.rollstream.audit;

import dev.rollstream.schemas.avro.ChangeStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How two templates differ, in words. */
public final class ChangeWording {
    private ChangeWording() {}

    /** Such as {@code prod/game:1.0 -> staging/game:1.0, and container.env (change cause: move to staging)}. */
    public static String of(ChangeStatus change) {
        return difference(change.getFromImages(), change.getToImages(), change.getParts())
                + cause(change.getChangeCause());
    }

    /** Images are given whole, since a registry or a repository may be all that differs. */
    private static String difference(List<String> from, List<String> to, List<String> parts) {
        List<String> dropped =
                from.stream().filter(image -> !to.contains(image)).toList();
        List<String> added = to.stream().filter(image -> !from.contains(image)).toList();
        String fields = String.join(", ", parts);
        if (from.isEmpty() || to.isEmpty()) {
            return named(from, "unknown images") + " -> " + named(to, "unknown images");
        } else if (dropped.isEmpty() && added.isEmpty()) {
            return "the same images, with other configuration" + (parts.isEmpty() ? "" : ": " + fields);
        }
        return named(dropped, "none") + " -> " + named(added, "none")
                + (parts.isEmpty() ? "" : ", and other configuration: " + fields);
    }

    static String cause(@Nullable String changeCause) {
        return changeCause == null ? "" : " (change cause: " + changeCause + ")";
    }

    private static String named(List<String> images, String otherwise) {
        return images.isEmpty() ? otherwise : String.join(", ", images);
    }
}
