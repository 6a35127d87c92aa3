package dev.rollstream.ingest.group;

import dev.rollstream.resources.Host;
import dev.rollstream.resources.HostedServer;
import dev.rollstream.resources.PodCount;
import java.util.List;

/** Where the cluster's side of a join is read from. */
public interface HostSource {
    /** All the cluster's Nodes and GameServers. */
    record Placement(List<Host> hosts, List<HostedServer> servers) {}

    Sight<Placement> placement();

    /** Read live: a count of none allows a termination. */
    Sight<PodCount> podsOn(String node);
}
