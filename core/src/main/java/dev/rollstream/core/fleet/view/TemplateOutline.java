package dev.rollstream.core.fleet.view;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What people are told of a revision's template. No decision depends on it.
 *
 * @param parts a short hash of each field but the images, or none if the template was only seen in a set
 */
public record TemplateOutline(List<String> images, @Nullable String changeCause, Map<String, Integer> parts) {
    /** Sorted. None when the fields of either are not known. */
    public List<String> partsThatDifferFrom(TemplateOutline other) {
        if (parts.isEmpty() || other.parts.isEmpty()) {
            return List.of();
        }
        return Stream.concat(parts.keySet().stream(), other.parts.keySet().stream())
                .filter(part -> !Objects.equals(parts.get(part), other.parts.get(part)))
                .distinct()
                .sorted()
                .toList();
    }

    TemplateOutline withChangeCauseOf(TemplateOutline other) {
        return new TemplateOutline(images, other.changeCause, parts);
    }
}
