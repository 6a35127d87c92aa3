package dev.rollstream.aws;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.model.Instance;

/** What EC2, rather than Auto Scaling, knows of an instance. */
record Machine(@Nullable Instant launchedAt, boolean dead, Map<String, String> tags) {
    /** EC2 lists a new instance late, and forgets a terminated one after about an hour. */
    static final Machine UNLISTED = new Machine(null, false, Map.of());

    private static final Set<String> DEAD = Set.of("shutting-down", "terminated");

    static Machine of(Instance instance) {
        Map<String, String> tags = new HashMap<>();
        instance.tags().forEach(tag -> tags.put(tag.key(), tag.value()));
        boolean dead = instance.state() != null
                && DEAD.contains(String.valueOf(instance.state().nameAsString()));
        return new Machine(instance.launchTime(), dead, tags);
    }
}
