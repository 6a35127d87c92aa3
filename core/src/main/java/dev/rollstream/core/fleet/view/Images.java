package dev.rollstream.core.fleet.view;

import java.util.List;

/** Compares builds across regions. Each may have its own registry, so only an image's last path segment counts. */
public final class Images {
    private Images() {}

    private record Name(String repository, String tag, String digest) {
        static Name of(String image) {
            String[] atDigest = lastSegment(image).split("@", 2);
            String[] atTag = atDigest[0].split(":", 2);
            String digest = atDigest.length > 1 ? atDigest[1] : "";
            return new Name(atTag[0], atTag.length > 1 ? atTag[1] : digest.isEmpty() ? "latest" : "", digest);
        }

        /** A tag can be moved, so two digests overrule it. */
        boolean matches(Name other) {
            boolean pinned = !digest.isEmpty() && !other.digest.isEmpty();
            return repository.equals(other.repository)
                    && (pinned ? digest.equals(other.digest) : tag.equals(other.tag));
        }
    }

    /** In any order. No images are the same as none, since that is how unknown ones look. */
    public static boolean same(List<String> some, List<String> others) {
        return !some.isEmpty() && (some.equals(others) || (covers(some, others) && covers(others, some)));
    }

    public static List<String> withoutRegistries(List<String> images) {
        return images.stream().map(Images::lastSegment).toList();
    }

    private static boolean covers(List<String> some, List<String> others) {
        for (String other : others) {
            if (!hasMatch(some, Name.of(other))) {
                return false;
            }
        }
        return true;
    }

    private static boolean hasMatch(List<String> images, Name wanted) {
        for (String image : images) {
            if (wanted.matches(Name.of(image))) {
                return true;
            }
        }
        return false;
    }

    private static String lastSegment(String image) {
        return image.substring(image.lastIndexOf('/') + 1);
    }
}
