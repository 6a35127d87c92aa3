package dev.rollstream.core.fleet.view;

import dev.rollstream.core.rollout.Fact;
import dev.rollstream.core.rollout.FactKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A GameServerSet. Its replicas include its held servers. One that is closing starts no more, and awaits its release once the garbage collector is done with it. */
public record ServerSet(
        String uid,
        String name,
        long generation,
        String revision,
        int replicas,
        String settings,
        boolean closing,
        boolean awaitsRelease,
        Map<String, String> labels,
        @Nullable TemplateOutline outline)
        implements Fact {
    @Override
    public FactKind kind() {
        return FactKind.SET;
    }
}
