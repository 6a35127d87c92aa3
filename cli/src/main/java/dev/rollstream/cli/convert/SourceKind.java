package dev.rollstream.cli.convert;

import static dev.rollstream.cli.convert.Shape.ANY;
import static dev.rollstream.cli.convert.Shape.fields;

import dev.rollstream.cli.manifest.Manifest;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds that are converted. */
enum SourceKind {
    FLEET("Fleet", "agones.dev/v1"),
    AUTOSCALER("FleetAutoscaler", "autoscaling.agones.dev/v1"),
    UPGRADE("RollingUpgrade", "upgrademgr.keikoproj.io/v1alpha1");

    final String title;
    final String apiVersion;

    SourceKind(String title, String apiVersion) {
        this.title = title;
        this.apiVersion = apiVersion;
    }

    /** Other projects have a Fleet too, so the group counts. An unknown version is one of {@link #problems}. */
    static Optional<SourceKind> of(Manifest manifest) {
        return Stream.of(values())
                .filter(kind -> kind.title.equals(manifest.kind())
                        && manifest.apiVersion().matches("(.*\\.)?(agones\\.dev|keikoproj\\.io)/.*"))
                .findFirst();
    }

    String plural() {
        return title.toLowerCase(Locale.ROOT) + "s";
    }

    /** What the manifest has that cannot be carried over. */
    List<String> problems(Manifest manifest) {
        if (!manifest.apiVersion().equals(apiVersion)) {
            return List.of("apiVersion must be " + apiVersion);
        }
        Shape spec = switch (this) {
            case FLEET -> SourceSpecs.FLEET;
            case AUTOSCALER -> SourceSpecs.AUTOSCALER;
            case UPGRADE -> SourceSpecs.UPGRADE;
        };
        return fields(Map.of(
                        "apiVersion", ANY, "kind", ANY, "metadata", WrittenMetadata.SHAPE, "spec", spec, "status", ANY))
                .problems("", manifest.tree())
                .toList();
    }
}
